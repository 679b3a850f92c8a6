#pragma once

#include <atomic>
#include <functional>
#include <memory>
#include <mutex>

#include "core/activity.hpp"
#include "parallel/world.hpp"
#include "study/console.hpp"

namespace skerry {

class Office;

enum ExitStatus { kDone = 0, kFailed = 1, kBadInput = 2, kCheckpointed = 75 };

// One launch of the program. The command runs on a search thread of each rank, while the main
// thread supervises: it answers other ranks, takes checkpoints and watches for signals and errors.
// So the job can be saved and ended at any moment, even in the middle of an evaluation or with
// other ranks in a collective, and no rank is left waiting.
class Session {
 public:
  // Catches signals, then starts MPI.
  Session();
  ~Session();

  // Runs the command on every rank, then ends the process with one status on all. The first
  // exception on any rank is told to the console, once.
  [[noreturn]] void run(Console& console, const std::function<void()>& command);

  World& world() { return *world_; }
  bool is_root() const { return world_->rank() == 0; }
  Console& console() { return *console_; }
  // Rank 0's records.
  Office& office() { return *office_; }

  // Whether this rank has been told to stop.
  static bool signalled();
  // Parks the search thread until the supervisor ends the process.
  [[noreturn]] static void wait_for_the_end();
  // Counters that rise when runs should save themselves, and when they should report progress.
  Index snapshot_calls() const { return snapshot_calls_.load(std::memory_order_relaxed); }
  Index progress_calls() const { return progress_calls_.load(std::memory_order_relaxed); }

  ActivityTimes timesheet() const;

 private:
  friend class Supervisor;

  Console* console_ = nullptr;
  std::unique_ptr<World> world_;
  std::unique_ptr<Office> office_;
  std::atomic<Index> snapshot_calls_ = 0;
  std::atomic<Index> progress_calls_ = 0;
  std::array<std::atomic<double>, kActivityNames.size()> seconds_in_{};
};

}  // namespace skerry
