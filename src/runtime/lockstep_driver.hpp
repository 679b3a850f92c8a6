#pragma once

#include "islands/archipelago.hpp"
#include "runtime/worker.hpp"

namespace skerry {

// One worker of a group that takes runs from the scheduler, and steps their islands together, until
// there are none left. The group's first worker speaks for it.
class LockstepDriver {
 public:
  LockstepDriver(Worker& worker, RankGroup& group, bool has_spare_workers)
      : worker_(worker),
        runtime_(worker.runtime),
        group_(group),
        has_spare_workers_(has_spare_workers) {}

  void work();

 private:
  bool leads() const { return group_.rank() == 0; }
  std::optional<RunAssignment> next_run();
  std::optional<RunAssignment> draw_run();
  void announce(Index run);
  void run(RunAssignment assignment);
  void evolve(RunAssignment assignment, const RunPlan& plan, Archipelago& islands);
  void send_states(Entry::Kind kind, Index run, Archipelago& islands);
  void save_snapshot(Index run, Archipelago& islands);
  void report_progress(Index run, const RunPlan& plan, const RunStatus& status, double seconds);

  Worker& worker_;
  Runtime& runtime_;
  RankGroup& group_;
  bool has_spare_workers_;

  std::vector<RunAssignment> assigned_;
  Index taken_ = 0;
  double assigned_at_ = 0.0;
  Index snapshots_served_ = runtime_.snapshot_calls();
  Index progress_served_ = runtime_.progress_calls();
};

}  // namespace skerry
