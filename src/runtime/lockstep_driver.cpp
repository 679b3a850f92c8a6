#include "runtime/lockstep_driver.hpp"

#include <algorithm>

#include "runtime/island_executor.hpp"

namespace skerry {
namespace {

using Kind = Entry::Kind;

// Quick runs are drawn several at a time, about this much work, and given back if they drag.
constexpr double kAssignedSeconds = 0.5;
constexpr double kLongestAssignment = 1.0;

bool is_quick(const Problem& problem) {
  return problem.kind == Problem::Kind::kFormula && !problem.logged;
}

}  // namespace

void LockstepDriver::work() {
  while (const auto assignment = next_run()) run(*assignment);
}

std::optional<RunAssignment> LockstepDriver::next_run() {
  std::optional<RunAssignment> next = leads() ? draw_run() : std::nullopt;
  if (next && next->begun == 0) announce(next->run);
  group_.from_first(next);
  return next;
}

std::optional<RunAssignment> LockstepDriver::draw_run() {
  const double elapsed = now() - assigned_at_;
  if (taken_ == std::ssize(assigned_) || elapsed > kLongestAssignment) {
    const auto taken = static_cast<double>(taken_);
    const double wanted = std::clamp(taken * kAssignedSeconds / elapsed, 1.0, 1.0 + 8.0 * taken);
    assigned_ = worker_
                    .ask({.kind = Request::Kind::kRuns,
                          .count = static_cast<Index>(wanted),
                          .unused = {assigned_.begin() + taken_, assigned_.end()}})
                    .runs;
    taken_ = 0;
    assigned_at_ = now();
  }
  return assigned_.empty() ? std::nullopt : std::optional(assigned_[taken_++]);
}

// A slow run's evaluations reach the journal long before its first snapshot, and the journal needs
// to know what they belong to.
void LockstepDriver::announce(Index run) {
  if (worker_.runs.costliest == Problem::Kind::kFormula) return;
  const RunPlan plan = worker_.runs.plan(run);
  if (is_quick(*plan.problem) || !worker_.objectives.open(plan)->is_journalled()) return;
  worker_.entries += entry_of(Kind::kSnapshot, run, 0, describe(plan));
  report_progress(run, plan, {}, 0.0);
  worker_.ask({Request::Kind::kReceipt});
}

void LockstepDriver::run(RunAssignment assignment) {
  using Sharing = IslandExecutor::Sharing;
  const RunPlan plan = worker_.runs.plan(assignment.run);
  const Problem& problem = *plan.problem;
  const auto open = worker_.objectives.open(plan);
  const Sharing sharing = group_.size() > 1 && EvaluationCache::learns(problem) ? Sharing::kAlways
                          : has_spare_workers_                                  ? Sharing::kWhenSlow
                                                                                : Sharing::kNever;
  DirectExecutor direct(*open->objective);
  EvaluationCache cache(problem);
  std::list<IslandExecutor> executors;
  std::map<Index, Bytes> states;

  Archipelago islands(plan, group_, [&](Index island) -> Executor& {
    const Origin origin{assignment.run, island};
    const bool formula = is_quick(problem);
    if (!formula) executors.emplace_back(worker_, *open, cache, origin, sharing);
    Request request{Request::Kind::kSavedState};
    request.task.origin = origin;
    const Bytes saved = assignment.begun != 0 ? worker_.ask(std::move(request)).entries : "";
    for (std::string_view rest = saved; !rest.empty();) {
      const Entry entry = pop_entry(rest);
      if (entry.kind == Kind::kIsland) {
        states[island] = entry.payload;
      } else if (!formula) {
        executors.back().remember(entry);
      }
    }
    return formula ? static_cast<Executor&>(direct) : executors.back();
  });
  for (const auto& [island, state] : std::exchange(states, {})) islands.load(island, state);
  evolve(assignment, plan, islands);
}

void LockstepDriver::evolve(RunAssignment assignment, const RunPlan& plan, Archipelago& islands) {
  const auto tell_progress = [&] {
    report_progress(assignment.run, plan, islands.status(), islands.seconds());
    worker_.flush();
  };
  if (leads() && assignment.begun != 0) tell_progress();

  const std::function<bool()> asked_to_save = [this] {
    runtime_.check();
    return leads() && runtime_.snapshot_calls() != snapshots_served_;
  };
  while (true) {
    const bool saving = islands.advance(asked_to_save);
    if (islands.stopped()) break;
    if (saving) save_snapshot(assignment.run, islands);
    if (leads() && runtime_.progress_calls() != progress_served_) tell_progress();
  }
  // The journal completes a program's record from its log, so all of that must be there first.
  if (worker_.runs.keeps_final_states) {
    send_states(Kind::kFinalState, assignment.run, islands);
  } else if (!leads() && plan.problem->is_logged()) {
    worker_.ask({Request::Kind::kReceipt});
  }
  const RunRecord record = islands.record();
  if (!leads()) return;
  Entry{Kind::kFinished, assignment.run, 0, to_bytes(record)}.append_to(worker_.entries);
}

// Islands go to the journal one by one, so no rank ever holds them all.
void LockstepDriver::send_states(Kind kind, Index run, Archipelago& islands) {
  constexpr std::size_t kMessageBytes = 1 << 20;
  for (Index i = 0; i < islands.island_count(); ++i) {
    const Index island = islands.first_island() + i;
    const Bytes state = kind == Kind::kIsland ? islands.save(island) : islands.save_final(island);
    Entry{kind, run, island, state}.append_to(worker_.entries);
    if (worker_.entries.size() > kMessageBytes || i + 1 == islands.island_count()) {
      worker_.ask({Request::Kind::kReceipt});
    }
  }
}

// record() waits for every rank's receipts, so the entry that makes their states count comes last.
void LockstepDriver::save_snapshot(Index run, Archipelago& islands) {
  snapshots_served_ = runtime_.snapshot_calls();
  send_states(Kind::kIsland, run, islands);
  const RunRecord record = islands.record();
  if (!leads()) return;
  worker_.entries += entry_of(Kind::kSnapshot, run, 0, record);
  worker_.ask({.kind = Request::Kind::kReceipt, .ends_snapshot = true});
}

void LockstepDriver::report_progress(Index run, const RunPlan& plan, const RunStatus& status,
                                     double seconds) {
  progress_served_ = runtime_.progress_calls();
  const Limits& limits = plan.limits;
  RunProgress progress;
  progress.evaluations = status.evaluations;
  progress.budget = static_cast<double>(limits.evaluations);
  progress.share =
      std::max(seconds / limits.seconds, static_cast<double>(status.generation) /
                                             static_cast<double>(limits.generations + 1));
  if (!status.best.failed()) {
    progress.best = plan.problem->sign() * status.best.value;
    progress.violation = status.best.violation;
  }
  worker_.entries += entry_of(Kind::kProgress, run, 0, progress);
}

}  // namespace skerry
