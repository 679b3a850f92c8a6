// Stochastic gradient boosting (Friedman 2002) of shallow randomised trees. A trial run that holds
// some of its own cases out decides the number of rounds.
#include <algorithm>
#include <cmath>

#include "data/statistics.hpp"
#include "models/families.hpp"
#include "models/trees.hpp"

namespace skerry {
namespace {

struct Pace {
  double share;  // of the errors that a round corrects
  Index most_rounds;
  Index patience;
  Index most_drawn;  // cases in a round
};

constexpr Pace kUsualPace{0.04, 1000, 60, 20'000};
constexpr Pace kEconomicalPace{0.1, 400, 25, 10'000};
constexpr Index kEconomicalCases = 100'000;

class Boosting final : public Learner {
 public:
  Boosting(const Design& design, Samples samples, std::uint64_t seed)
      : design_(design),
        pace_(design.economical ? kEconomicalPace : kUsualPace),
        samples_(std::move(samples)),
        grower_(samples_.x,
                {.depth = std::clamp<Index>(std::log2(samples_.size()) - 3, 2, 8),
                 .least_leaf = 3,
                 .share = pace_.share,
                 .shrinkage = 2.0,
                 .tries = 2},
                seed) {}

  std::vector<Term> train(std::span<const double> /*genes*/) override {
    const Index count = samples_.size();
    std::vector<Index> learnt;
    std::vector<Index> held_out;
    for (Index s = 0; s < count; ++s) {
      const Index group = design_.serial ? s * 15 / count : s;
      (group % 5 == 4 ? held_out : learnt).push_back(s);
    }
    start_at_mean(learnt);
    const Index best = boost(learnt, held_out, pace_.most_rounds);
    // With a quarter more cases, somewhat more rounds pay. A long trial is carried on, not
    // repeated.
    const bool carried_on = design_.economical && best > 4 * pace_.patience;
    if (!carried_on) start_at_mean(indices(count));
    boost(indices(count), {}, carried_on ? best / 4 : best * 5 / 4);
    return {trees_.term()};
  }

 private:
  void start_at_mean(const std::vector<Index>& learnt) {
    const double centre = mean(pick(samples_.y, learnt));
    errors_ = Matrix(samples_.y);
    for (double& error : errors_.row(0)) error -= centre;
    trees_ = {};
    trees_.add_constant(centre);
  }

  // Adds to trees_. Returns the number of rounds that served the held-out cases best.
  Index boost(std::vector<Index> learnt, const std::vector<Index>& held_out, Index rounds) {
    const Index drawn = std::min(ceil_div(std::ssize(learnt), 2), pace_.most_drawn);
    Index best_round = 0;
    double best_squares = kInfinity;
    for (Index round = 1; round <= rounds; ++round) {
      grower_.grow(trees_, errors_.row(0), grower_.draw(learnt, drawn));
      trees_.subtract_newest(samples_.x, errors_);
      double squares = 0.0;
      for (const Index s : held_out) squares += errors_(0, s) * errors_(0, s);
      if (squares < best_squares || held_out.empty()) {
        best_squares = squares;
        best_round = round;
      }
      if (round > best_round + pace_.patience) break;
    }
    return best_round;
  }

  Design design_;
  Pace pace_;
  Samples samples_;
  TreeGrower grower_;
  Trees trees_;
  Matrix errors_;  // one row
};

}  // namespace

std::unique_ptr<Learner> make_boosting(const Design& design, const Samples& samples,
                                       std::uint64_t seed) {
  return std::make_unique<Boosting>(
      design, design.economical ? samples.thinned(kEconomicalCases) : samples, seed);
}

}  // namespace skerry
