#include "skerry/algorithms/ask_and_tell.hpp"

#include <algorithm>

namespace skerry {
namespace {

std::span<const PastEvaluation> still_to_replay(const Evaluator& evaluator) {
  const std::span past = evaluator.past();
  return {std::ranges::lower_bound(past, evaluator.evaluations(), {}, &PastEvaluation::number),
          past.end()};
}

}  // namespace

void AskAndTell::prepare(const Search& search) {
  width_ = search.population.size();
  batch_ = Population(search.dimension(), cost(width_));
  search.evaluator.reserve(batch_.size());
}

void AskAndTell::start(const Search& search) { play_rounds(search, width_); }
void AskAndTell::step(const Search& search) { play_rounds(search, cost(width_)); }

// A resumed search asks for the points that the journal holds, unless another release wrote it.
// This counts the batch's points before the first that differs.
Index AskAndTell::points_as_journalled(const Search& search) const {
  const Space& space = search.evaluator.problem().space;
  for (const PastEvaluation& past : still_to_replay(search.evaluator)) {
    const Index i = past.number - search.evaluator.evaluations();
    if (i >= batch_.size()) break;
    Point x(space.dimension());
    space.decode(batch_.x[i], *x);
    if (!std::ranges::equal((*x).coordinates(), past.x)) return i;
  }
  return batch_.size();
}

// What was paid for then counts towards the budget, and informs this search.
void AskAndTell::replay_journal(const Search& search) {
  Evaluator& evaluator = search.evaluator;
  Point x(search.dimension());
  for (const PastEvaluation& past : still_to_replay(evaluator)) {
    if (past.number > evaluator.evaluations() || evaluator.spent()) return;
    if (past.number < evaluator.evaluations()) continue;  // it was journalled twice
    evaluator.problem().space.encode(*Point(past.x), *x);
    const Score f = evaluator.replay(*x, past.outputs);
    tell_known(search, *x, f, evaluator.constraints(0));
  }
}

void AskAndTell::play_rounds(const Search& search, Index points) {
  Evaluator& evaluator = search.evaluator;
  while (points > 0 && !evaluator.spent()) {
    const Index first_id = evaluator.evaluations();
    ask(search, first_id, std::min(points, evaluator.budget() - first_id), batch_);
    if (batch_.size() == 0) return;
    evaluator.repair(batch_.x, batch_.size());
    if (const Index kept = points_as_journalled(search); kept < batch_.size()) {
      for (Index i = kept; i < batch_.size(); ++i) withdraw(search, first_id + i);
      batch_.resize(kept);
      if (kept == 0) {
        replay_journal(search);
        continue;
      }
    }
    // A round that could not be filled takes as long as a full one.
    points -= width_ * ceil_div(batch_.size(), width_);
    search.evaluate(batch_);
    tell(search, first_id, batch_);
  }
}

}  // namespace skerry
