// Stochastic gradient boosting (Friedman 2002) of shallow randomised trees. A trial run that holds
// some of its own cases out decides the number of rounds.
#include <algorithm>
#include <cmath>

#include "data/statistics.hpp"
#include "models/families.hpp"
#include "models/trees.hpp"

namespace skerry {
namespace {

constexpr Index kMostRounds = 1000;
constexpr Index kPatience = 60;
constexpr Index kMostLearntInRound = 20'000;

TreeShape shape_for(Index cases) {
  return {.depth = std::clamp<Index>(std::log2(cases) - 3, 2, 8),
          .least_leaf = 3,
          .share = 0.04,
          .shrinkage = 2.0,
          .tries = 2};
}

class Boosting final : public Learner {
 public:
  Boosting(const Design& design, const Samples& samples, std::uint64_t seed)
      : serial_(design.serial),
        y_(samples.y),
        grower_(samples.x, shape_for(samples.size()), seed) {}

  std::vector<Term> train(std::span<const double> /*genes*/) override {
    const Index count = std::ssize(y_);
    std::vector<Index> learnt;
    std::vector<Index> held_out;
    for (Index s = 0; s < count; ++s) {
      const Index group = serial_ ? s * 15 / count : s;
      (group % 5 == 4 ? held_out : learnt).push_back(s);
    }
    // With a quarter more cases, somewhat more rounds pay.
    const Index rounds = boost(learnt, held_out, kMostRounds) * 5 / 4;
    boost(indices(count), {}, rounds);
    return {trees_.term()};
  }

 private:
  // Fills trees_. Returns the number of rounds that served the held-out cases best.
  Index boost(std::vector<Index> learnt, const std::vector<Index>& held_out, Index rounds) {
    const double centre = mean(pick(y_, learnt));
    std::vector<double> errors = y_;
    for (double& error : errors) error -= centre;
    trees_ = {};
    trees_.add_constant(centre);

    const Index count = std::ssize(learnt);
    const Index drawn = std::min(ceil_div(count, 2), kMostLearntInRound);
    std::vector<Index> everyone = indices(std::ssize(y_));
    Index best_round = 0;
    double best_squares = kInfinity;
    for (Index round = 1; round <= rounds; ++round) {
      for (Index i = 0; i < drawn; ++i) {
        std::swap(learnt[i], learnt[i + grower_.random().below(count - i)]);
      }
      grower_.grow(trees_, errors, std::span(learnt).first(drawn), everyone);
      double squares = 0.0;
      for (const Index s : held_out) squares += errors[s] * errors[s];
      if (squares < best_squares || held_out.empty()) {
        best_squares = squares;
        best_round = round;
      }
      if (round > best_round + kPatience) break;
    }
    return best_round;
  }

  bool serial_;
  std::vector<double> y_;
  TreeGrower grower_;
  Trees trees_;
};

}  // namespace

std::unique_ptr<Learner> make_boosting(const Design& design, const Samples& samples,
                                       std::uint64_t seed) {
  return std::make_unique<Boosting>(design, samples, seed);
}

}  // namespace skerry
