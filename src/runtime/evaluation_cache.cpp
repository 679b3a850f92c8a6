#include "runtime/evaluation_cache.hpp"

#include <algorithm>

#include "core/known_points.hpp"
#include "skerry/core/evaluator.hpp"
#include "store/entry.hpp"

namespace skerry {

LoggedEvaluation log_row(const Problem& problem, Index island, const Batch& batch, Index i) {
  const auto x = batch.points[i].coordinates();
  const double* outputs = batch.outputs + i * batch.width;
  const Score score = score_outputs(problem, outputs);
  LoggedEvaluation row;
  row.island = island;
  row.number = batch.numbers[i];
  row.x.assign(x.begin(), x.end());
  row.outputs.assign(outputs, outputs + batch.width);
  row.violation = score.failed() ? kNaN : score.violation;
  if (batch.outcomes != nullptr) row.outcome = batch.outcomes[i];
  Outcome::Status& status = row.outcome.status;
  if (score.failed() && status == Outcome::Status::kOk) status = Outcome::Status::kFailed;
  return row;
}

Bytes EvaluationCache::key(Index island, Index number, std::span<const double> x) const {
  Bytes bytes(reinterpret_cast<const char*>(x.data()), x.size_bytes());
  if (!learns_) Archive::saving_to(bytes).unnamed(island, number);
  return bytes;
}

// The user's known points may be a million, so each enters only when it is asked for.
void EvaluationCache::recall_known(std::span<const double> x) {
  if (!learns_ || !problem_.known) return;
  const std::span outputs = problem_.known->find(x);
  if (outputs.empty()) return;
  known_.try_emplace(key(0, 0, x), Known{{outputs.begin(), outputs.end()}, {-1, 0}});
}

void EvaluationCache::remember(const LoggedEvaluation& row) {
  const std::pair first(row.number, row.island);
  Known& known = known_.try_emplace(key(row.island, row.number, row.x), Known{row.outputs, first})
                     .first->second;
  known.number_and_island = std::min(known.number_and_island, first);
}

const EvaluationCache::Known* EvaluationCache::find(Index island, Index number,
                                                    std::span<const double> x) {
  recall_known(x);
  const auto found = known_.find(key(island, number, x));
  return found == known_.end() ? nullptr : &found->second;
}

EvaluationCache::Lookup EvaluationCache::look_up(Origin origin, const Batch& batch) {
  Lookup lookup;
  lookup.problem_ = &problem_;
  lookup.missed = Task(origin, batch);
  lookup.answers_.reserve(batch.size());
  if (!learns_) lookup.unshared_.reserve(batch.size());  // so that they stay where they are
  for (Index i = 0; i < batch.size(); ++i) {
    const auto x = batch.points[i].coordinates();
    Bytes point = key(origin.island, batch.numbers[i], x);
    Known* known = nullptr;
    bool missed = false;
    if (learns_) {
      recall_known(x);
      // Entered before it is answered, so that a twin finds it.
      const auto [place, is_new] = known_.try_emplace(std::move(point));
      known = &place->second;
      missed = is_new || known->dropped;
    } else {
      auto replayed = known_.extract(point);
      missed = replayed.empty();
      known = &lookup.unshared_.emplace_back(missed ? Known{} : std::move(replayed.mapped()));
    }
    lookup.answers_.push_back(known);
    if (!missed) continue;
    *known = {{}, {batch.numbers[i], origin.island}};
    lookup.awaited_.push_back(known);
    lookup.missed.add(x, batch.numbers[i]);
  }
  return lookup;
}

void EvaluationCache::Lookup::answer(Index first, std::span<const double> outputs) {
  for (auto next = outputs.begin(); next != outputs.end(); next += missed.width) {
    awaited_[first++]->outputs.assign(next, next + missed.width);
  }
}

void EvaluationCache::Lookup::drop_from(Index first) {
  for (Known* known : std::span(awaited_).subspan(first)) known->dropped = true;
  awaited_.resize(first);
}

bool EvaluationCache::Lookup::complete() {
  const auto settled = [](const Known* known) { return known->dropped || !known->outputs.empty(); };
  while (answered_ < answers_.size() && settled(answers_[answered_])) ++answered_;
  return answered_ == answers_.size();
}

Index EvaluationCache::Lookup::deliver(const Batch& batch, Bytes& entries) {
  const auto [run, island] = missed.origin;
  Index i = 0;
  for (; i < batch.size() && !answers_[i]->outputs.empty(); ++i) {
    Known& known = *answers_[i];
    std::ranges::copy(known.outputs, batch.outputs + i * batch.width);
    const std::pair ours(batch.numbers[i], island);
    if (island == known.number_and_island.second || ours >= known.number_and_island) continue;
    // Another island happened to ask first. A row with no attempt claims the point in the log.
    known.number_and_island = ours;
    std::vector rows{log_row(*problem_, island, batch, i)};
    rows[0].outcome.attempts = 0;
    entries += entry_of(Entry::Kind::kEvaluations, run, island, rows);
  }
  return i;
}

}  // namespace skerry
