#pragma once

#include <list>
#include <mutex>

#include "runtime/batch_sizer.hpp"
#include "skerry/islands/plan.hpp"

namespace skerry {

// A problem's objective on one worker, with what is known of its speed.
struct OpenProblem {
  std::shared_ptr<const Problem> problem;
  std::unique_ptr<Objective> objective;
  BatchSizer sizer;
  double worth_journalling = 0.0;  // seconds a point

  bool is_journalled() const { return sizer.seconds_for(1) >= worth_journalling; }
};

// One worker's open objectives. The last few stay open, so that a program starts once however many
// runs it serves.
class ObjectivePool {
 public:
  std::shared_ptr<OpenProblem> open(const std::shared_ptr<const Problem>& problem);
  std::shared_ptr<OpenProblem> open(const RunPlan& plan);
  void close_all();

  // For any thread: interrupts those that are open, and any that is opened later.
  void interrupt();

 private:
  std::mutex mutex_;
  std::list<std::shared_ptr<OpenProblem>> open_;  // most recently used first
  bool interrupted_ = false;
};

}  // namespace skerry
