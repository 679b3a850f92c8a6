#include "runtime/island_executor.hpp"

#include <algorithm>

namespace skerry {
namespace {

constexpr double kWorthSharing = 0.01;  // seconds a batch

// Reading the clock would show beside a batch this quick, so only some of them are timed.
constexpr double kQuickBatch = 20e-6;
constexpr Index kBatchesBetweenTimings = 31;

}  // namespace

void IslandExecutor::remember(const Entry& entry) {
  if (entry.kind == Entry::Kind::kClock) {
    const auto reading = from_bytes<ClockReading>(entry.payload);
    times_[reading.generation] = reading.seconds;
    return;
  }
  for (auto& row : from_bytes<std::vector<LoggedEvaluation>>(entry.payload)) {
    if (sharing_ != Sharing::kAlways) cache_.remember(row);
    past_.push_back({row.number, std::move(row.x), std::move(row.outputs)});
    past_in_order_ = false;
  }
}

std::span<const PastEvaluation> IslandExecutor::past() {
  if (!past_in_order_) std::ranges::stable_sort(past_, {}, &PastEvaluation::number);
  past_in_order_ = true;
  return past_;
}

Index IslandExecutor::evaluate(const Batch& batch, double deadline) {
  if (untimed_batches_ > 0 && open_.sizer.seconds_for(batch.size()) < kQuickBatch) {
    --untimed_batches_;
    open_.objective->evaluate(batch);
    return batch.size();
  }
  const bool cached = sharing_ != Sharing::kAlways && cache_.useful();
  const Index done =
      cached ? evaluate_through_cache(batch, deadline) : evaluate_missed(batch, deadline);
  if (open_.is_journalled() || batch.numbers[0] == 0 || cached) worker_.flush();
  if (!cached && !open_.is_journalled() && !open_.problem->logged && deadline == kInfinity) {
    untimed_batches_ = kBatchesBetweenTimings;
  }
  return done;
}

Index IslandExecutor::evaluate_through_cache(const Batch& batch, double deadline) {
  EvaluationCache::Lookup lookup = cache_.look_up(origin_, batch);
  Task& missed = lookup.missed;
  const Index evaluated = missed.size() > 0 ? evaluate_missed(missed.batch(), deadline) : 0;
  lookup.answer(0, std::span(missed.outputs).first(evaluated * batch.width));
  lookup.drop_from(evaluated);
  return lookup.deliver(batch, worker_.entries);
}

Index IslandExecutor::evaluate_missed(const Batch& batch, double deadline) {
  const bool slow = batch.size() > 1 && open_.sizer.seconds_for(batch.size()) >= kWorthSharing;
  if (sharing_ == Sharing::kNever || (sharing_ == Sharing::kWhenSlow && !slow)) {
    return worker_.evaluate(open_, origin_, batch, deadline);
  }
  const Task answer = worker_.share(origin_, batch, deadline);
  std::ranges::copy(answer.outputs, batch.outputs);
  const Index evaluated = std::ssize(answer.outputs) / batch.width;
  if (answer.seconds > 0.0 && evaluated > 0) open_.sizer.note(answer.seconds, evaluated);
  return evaluated;
}

void IslandExecutor::note_time(Index generation, double seconds) {
  if (!open_.is_journalled()) return;
  worker_.entries +=
      entry_of(Entry::Kind::kClock, origin_.run, origin_.island, ClockReading{generation, seconds});
}

std::optional<double> IslandExecutor::recall_time(Index generation) {
  const auto found = times_.find(generation);
  return found == times_.end() ? std::nullopt : std::optional(found->second);
}

}  // namespace skerry
