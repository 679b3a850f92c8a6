#pragma once

#include <cmath>
#include <memory>

#include "algorithms/parts/covariance.hpp"
#include "algorithms/parts/searcher.hpp"
#include "algorithms/tuning.hpp"

namespace skerry::portfolio {

// What the tactics are sized for.
struct Setup {
  const Tuning& tuning;
  const Problem& problem;
  Index budget;
  Index width;  // the points that are out at once
  Index island;
  Index islands;
  bool beside_model;  // if so, they share each round with the model rather than fill it

  Index dimension() const { return problem.space.box().dimension(); }
};

// The best point that an island knows, from any tactic or from outside, and what is known about the
// ground around it.
struct Incumbent {
  Point x;
  Score score;
  Covariance shape;
  bool settled = false;  // the run that found it has ended
  // If not zero, the search that found it was cut short, with steps of about this length.
  double unfinished_step = 0.0;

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
    archive("loose_end", unfinished_step);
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
  // Whether its runs start from the incumbent, rather than afresh.
  virtual bool starts_from_incumbent() const = 0;
  // Begins a run. The tactic can expect about `allowance` more evaluations in all.
  virtual void restart(const Search& search, Incumbent& incumbent, Index allowance) = 0;
  // Before each later generation of the run.
  virtual void resize_for(Index /*allowance*/) {}
  // Whether its generations can have any size, and then the slots that the next one should fill.
  virtual bool elastic() const { return false; }
  virtual void fill_slots(Index /*slots*/) {}
  // Whether the run should end, having cost this much.
  virtual bool should_end(Index /*cost*/, const Incumbent& /*incumbent*/) const { return false; }
  // The run has ended, and it found the incumbent.
  virtual void record_shape(Incumbent& /*incumbent*/) {}
  // The model or another island has bettered the incumbent.
  virtual void on_migrant(const Search& /*search*/, const Incumbent& /*incumbent*/) {}
  // Adds the point that it holds best under noise, if it has one.
  virtual void nominate(const Box& /*box*/, Points& /*finalists*/) const {}
  // Whether the run trails until near its end, and so must not be starved by others' small wins.
  virtual bool slow_starter() const { return false; }
  // Whether it wants no more turns.
  virtual bool retired() const { return false; }
  // Its place, from 0, among the tactics that start afresh.
  virtual void note_place(Index /*place*/) {}
  // The share of the portfolio's evaluations that the run needs in order to end as it planned.
  virtual double least_share() const { return 0.0; }
  // Whether the run should go ahead of the model for now, whatever its share.
  virtual bool opens_search() const { return false; }
  // Whether the run only finishes off another's find.
  virtual bool polishing() const { return false; }
  // A factor on its share, from what the run itself has learnt.
  virtual double share_factor() const { return 1.0; }
  virtual void fields(Archive& archive) = 0;
};

std::unique_ptr<Tactic> make_descent(const Setup& setup);
std::unique_ptr<Tactic> make_hop(const Setup& setup);
std::unique_ptr<Tactic> make_axes(const Setup& setup);
// Its first population is `first_growth` times the least.
std::unique_ptr<Tactic> make_wide(const Setup& setup, double first_growth);
std::unique_ptr<Tactic> make_near(const Setup& setup);
std::unique_ptr<Tactic> make_evolution(const Setup& setup);
std::unique_ptr<Tactic> make_long_evolution(const Setup& setup);

}  // namespace skerry::portfolio
