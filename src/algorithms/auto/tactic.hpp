#pragma once

#include <cmath>
#include <memory>

#include "algorithms/parts/covariance.hpp"
#include "algorithms/parts/searcher.hpp"

namespace skerry::portfolio {

// The best point that an island knows, from any tactic or from outside, and what is known about the
// ground around it.
struct Lead {
  Point x;
  Score score;
  Covariance shape;
  bool settled = false;  // the run that found it has ended
  // If not zero, the search that found it was cut short, with steps of about this length.
  double loose_end = 0.0;

  void take(ConstRow point, Score its_score) {
    (*x).copy(point);
    score = its_score;
    settled = false;
  }

  void fields(Archive& archive) {
    archive("x", x);
    archive("score", score);
    archive("shape", shape);
    archive("settled", settled);
    archive("loose_end", loose_end);
  }
};

// Between the two, evenly on a logarithmic scale. Where no one value suits every problem, each run
// draws its own.
inline double log_uniform(Random& random, double low, double high) {
  return low * std::pow(high / low, random.uniform());
}

// A searcher, and a rule for where its runs start.
class Tactic {
 public:
  virtual ~Tactic() = default;

  virtual Searcher& searcher() = 0;
  // Whether its runs start from the lead, rather than afresh.
  virtual bool follows_lead() const = 0;
  // Begins a run. The tactic can expect about `funds` more evaluations in all.
  virtual void restart(const Search& search, Lead& lead, Index funds) = 0;
  // Before each later round of the run.
  virtual void economise(Index /*funds*/) {}
  // Whether the run should end, having cost this much.
  virtual bool should_end(Index /*cost*/, const Lead& /*lead*/) const { return false; }
  // The run has ended, and it found the lead.
  virtual void bequeath(Lead& /*lead*/) {}
  // Another island has bettered the lead.
  virtual void hear(const Search& /*search*/, const Lead& /*lead*/) {}
  // Whether the run trails until near its end, and so must not be starved by others' small wins.
  virtual bool slow_starter() const { return false; }
  // Whether the run only finishes off another's find.
  virtual bool polishing() const { return false; }
  // A factor on its share, from what the run itself has learnt.
  virtual double promise() const { return 1.0; }
  virtual void fields(Archive& archive) = 0;
};

// `batch` is the least number of points that the island evaluates together.
std::unique_ptr<Tactic> make_descent(const Search& search);
std::unique_ptr<Tactic> make_hop(const Search& search);
std::unique_ptr<Tactic> make_axes(const Search& search);
// Its first population is `first_growth` times the least.
std::unique_ptr<Tactic> make_wide(const Search& search, Index batch, double first_growth);
std::unique_ptr<Tactic> make_near(const Search& search, Index batch);
std::unique_ptr<Tactic> make_evolution(const Search& search, Index batch);

}  // namespace skerry::portfolio
