#include "runtime/asynchronous_driver.hpp"

#include <algorithm>

#include "islands/island.hpp"
#include "store/open_run.hpp"

namespace skerry {

AsynchronousDriver::AsynchronousDriver(Index run, const RunPlan& plan, EvaluationCache& cache,
                                       std::string_view journalled)
    : run_(run), plan_(plan), cache_(cache), search_(plan) {
  if (journalled.empty()) entries_ = entry_of(Entry::Kind::kSnapshot, run, 0, describe(plan));
  std::vector<Index> events;
  double seconds = 0.0;
  while (!journalled.empty()) {
    const Entry entry = pop_entry(journalled);
    if (entry.kind == Entry::Kind::kAsksAndTells) {
      const auto more = from_bytes<AsksAndTells>(entry.payload);
      events.insert(events.end(), more.events.begin(), more.events.end());
      seconds = std::max(seconds, more.seconds);
      continue;
    }
    for (auto& row : from_bytes<std::vector<LoggedEvaluation>>(entry.payload)) {
      cache.remember(row);
      unasked_.emplace(row.number, std::move(row));
    }
  }

  search_.set_seconds(-1e18);  // no time limit may cut the replay short
  for (const Index event : events) {
    if (!replay(event)) break;
  }
  search_.set_seconds(seconds);
  replayed_.clear();
  std::ranges::move(search_.pending(), std::back_inserter(ready_));
  entries_ += progress();
}

// False if this search has taken another path, as under another build, or an entry was lost.
bool AsynchronousDriver::replay(Index event) {
  if (event < 0) {
    for (Proposal& point : ask_search(-event)) replayed_[point.id] = std::move(point.x);
    return true;
  }
  const auto point = replayed_.extract(event);
  const auto* known = point ? cache_.find(0, event, point.mapped()) : nullptr;
  if (known != nullptr) search_.tell(event, known->outputs);
  return known != nullptr;
}

// Once the search strays from the journal, the evaluations that it will now never ask for are told
// to it as known points, so they count and are not wasted.
std::vector<Proposal> AsynchronousDriver::ask_search(Index most) {
  std::vector<Proposal> points = search_.ask_up_to(most);
  bool strayed = false;
  for (const Proposal& point : points) {
    const auto [first, end] = unasked_.equal_range(point.id);
    const auto same =
        std::find_if(first, end, [&](const auto& row) { return row.second.x == point.x; });
    strayed = strayed || (first != end && same == end);
    if (same != end) unasked_.erase(same);
  }
  if (!strayed) return points;
  for (const Proposal& point : points) {
    if (cache_.find(0, point.id, point.x) == nullptr) search_.withdraw(point.id);
  }
  std::erase_if(
      points, [&](const Proposal& point) { return cache_.find(0, point.id, point.x) == nullptr; });
  for (const auto& [number, row] : std::exchange(unasked_, {})) {
    search_.tell_known(row.x, row.outputs);
  }
  return points.empty() ? search_.ask_up_to(most) : points;
}

Task AsynchronousDriver::ask(Index most, bool alone) {
  const std::string_view reason = search_.reason_to_stop();
  if (!reason.empty() && reason != "evaluations" && reason != "generations") {
    for (const Proposal& point : std::exchange(ready_, {})) search_.withdraw(point.id);
  }
  if (ready_.empty() && reason.empty()) {
    const Index wanted = alone ? plan_.layout.role(0).cost : most;
    events_.events.push_back(-wanted);
    std::ranges::move(ask_search(wanted), std::back_inserter(ready_));
  }

  Task task;
  task.origin = {run_, 0};
  task.stream = noise_stream(plan_.seed, 0);
  task.width = plan_.problem->width();
  task.points = Points(plan_.problem->space.dimension(), 0);
  for (; task.size() < most && !ready_.empty(); ready_.pop_front()) {
    task.add(ready_.front().x, ready_.front().id);
  }
  return task;
}

void AsynchronousDriver::tell(const Task& answered) {
  for (Index i = 0; i < answered.size(); ++i) {
    search_.tell(answered.numbers[i],
                 std::span(answered.outputs).subspan(i * answered.width, answered.width));
    events_.events.push_back(answered.numbers[i]);
  }
}

Bytes AsynchronousDriver::take_entries() {
  finished_ = search_.finished();
  if (finished_) {
    return std::exchange(entries_, {}) +
           entry_of(Entry::Kind::kFinished, run_, 0, search_.result());
  }
  if (!events_.events.empty()) {
    events_.seconds = search_.seconds();
    entries_ += entry_of(Entry::Kind::kAsksAndTells, run_, 0, events_);
    events_.events.clear();
  }
  return std::exchange(entries_, {});
}

Bytes AsynchronousDriver::snapshot() {
  return entry_of(Entry::Kind::kSnapshot, run_, 0, search_.result());
}

// The journal knows the rest from the evaluations.
Bytes AsynchronousDriver::progress() const {
  return entry_of(Entry::Kind::kProgress, run_, 0,
                  RunProgress{.share = search_.seconds() / plan_.limits.seconds,
                              .budget = static_cast<double>(plan_.limits.evaluations)});
}

}  // namespace skerry
