#include "algorithms/designs/design.hpp"

#include "core/known_points.hpp"
#include "core/rules.hpp"

namespace skerry {
namespace {

constexpr Index kLargestBatch = 4096;
constexpr Index kMostNumbersInBatch = 1 << 22;
// For a design whose size has to be chosen when only a time limit is given.
constexpr Index kSizeWithoutBudget = 1000;
constexpr Index kMostPassedOver = 20'000'000;

}  // namespace

bool is_allowed(const Search& search, ConstRow x) {
  const auto& rules = search.evaluator.problem().rules;
  return !rules || rules->hold_at(x);
}

Traits ExperimentalDesign::traits(Index dimension) const {
  return {.population = std::clamp<Index>(kMostNumbersInBatch / dimension, 1, kLargestBatch),
          .least_population = 1,
          .interval = 1,
          .dealable = false};
}

void ExperimentalDesign::prepare(const Search& search) {
  batch_ = search.population;
  numbers_.resize(batch_.size());
  decoded_ = Point(search.evaluator.problem().space.dimension());
}

void ExperimentalDesign::start(const Search& search) {
  key_ = search.random.word();
  step(search);
}

void ExperimentalDesign::step(const Search& search) {
  const Index before = search.evaluator.evaluations();
  const Index budget = search.schedule.budget;
  const Index wanted = budget == kUnlimited ? kSizeWithoutBudget : budget - before;
  Index count = 0;
  for (; count < std::min(batch_.size(), wanted); ++count) {
    if (!next_point(search, wanted - count, batch_.x[count])) break;
    numbers_[count] = next_ - 1;
  }
  search.evaluate(batch_, count);
  const Index done = search.evaluator.evaluations() - before;
  if (done < count) next_ = numbers_[done];
  if (done == 0) return;
  search.population.resize(done);
  for (Index i = 0; i < done; ++i) search.population.set(i, batch_.x[i], batch_.f[i]);
}

bool ExperimentalDesign::next_point(const Search& search, Index wanted, Row x) {
  const Problem& problem = search.evaluator.problem();
  const bool moves = problem.rules && !problem.rules->roomy() && may_move();
  const Index most_known = problem.known && !problem.noisy ? problem.known->size() : 0;
  Index known = 0;
  for (Index passed = 0; passed < kMostPassedOver; ++passed) {
    if (!write(search, next_, wanted, x)) return false;
    ++next_;
    search.box.from_unit(x, x);
    if (moves) problem.rules->spread(x);
    if (!is_allowed(search, x)) continue;
    // A finite space may be known entirely.
    if (most_known == 0 || (known++ > 2 * most_known + 100 && may_move())) return true;
    problem.space.decode(x, *decoded_);
    if (problem.known->find((*decoded_).coordinates()).empty()) return true;
  }
  return true;
}

void ExperimentalDesign::fields(Archive& archive) {
  archive("key", key_);
  archive("next", next_);
}

}  // namespace skerry
