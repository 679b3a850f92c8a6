#pragma once

#include <atomic>
#include <condition_variable>

#include "core/activity.hpp"
#include "runtime/objective_pool.hpp"
#include "runtime/observer.hpp"
#include "runtime/rank_group.hpp"
#include "runtime/scheduler.hpp"
#include "skerry/stop_token.hpp"

namespace skerry {

// What rank 0 keeps for all, under the runtime's lock.
struct RootState {
  std::unique_ptr<CheckpointStore> store;
  std::optional<Scheduler> scheduler;  // while there are runs to do
  double checkpoint_interval = kInfinity;
};

// One rank's part in one job. The job's own code runs on a search thread, while a supervisor
// answers other ranks, takes checkpoints, and watches for a stop and for errors. So the job can be
// saved and ended at any moment, even in the middle of an evaluation or with other ranks in a
// collective, and no rank is left waiting.
class Runtime {
 public:
  // Unless it is `supervised` by a thread of its own, the search thread does that between
  // evaluations and while it waits.
  Runtime(Mailbox& mailbox, Observer& observer, const StopToken* stop, bool supervised);

  // The search thread's and the supervising thread's whole work. Both return once the job has ended
  // on every rank, the first only after the evaluation that it may be in.
  void execute(const std::function<void()>& body);
  void supervise();
  const Ending& ending() const { return ending_; }
  // Throws the exception that ended the job: this rank's own, or else one with its message.
  void rethrow_failure() const;

  // For the job's code.
  RankGroup& ranks() { return ranks_; }
  Mailbox& mailbox() { return mailbox_; }
  bool is_root() const { return mailbox_.rank() == 0; }
  bool is_supervised() const { return supervised_; }
  Observer& observer() { return observer_; }
  // Those of the search thread, or of another worker in this process.
  ObjectivePool& objectives(Index worker = 0);
  ActivityTimes times() const;

  // Unwinds the calling thread if the job has ended.
  void check() {
    if (!supervised_) poll_if_due();
    if (halted_.load(std::memory_order_relaxed)) throw Halted();
  }
  [[noreturn]] void await_halt();
  // Runs part of the job's code on any thread. An exception ends the job.
  bool guard(const std::function<void()>& code);
  void report(Ending ending);

  bool may_be_signalled() const { return stop_ != nullptr; }
  bool signalled() const { return stop_ != nullptr && stop_->cause() > StopToken::Cause::kCaller; }
  // Counters that rise when runs should save themselves, and when they should report progress.
  Index snapshot_calls() const { return snapshot_calls_.load(std::memory_order_relaxed); }
  Index progress_calls() const { return progress_calls_.load(std::memory_order_relaxed); }

  // Calls `use` on rank 0 only.
  void with_root(const std::function<void(RootState&)>& use);
  void drop_scheduler() noexcept;
  void tell_scheduler(Index worker, Request request);

 private:
  struct Halted {};
  struct Notice;

  // The supervisor's, in supervisor.cpp.
  void poll();
  void poll_if_due();
  void pass_on_news();
  void tell_root(const Notice& notice);
  void tell_all(const Notice& notice);
  void read(const Notice& notice);
  void halt(const Ending& ending);

  // On rank 0, under the lock.
  void serve_requests();
  void direct();
  void begin_to_stop(StopToken::Cause cause);
  void call_for_snapshots(double patience);
  void take_periodic_checkpoint();
  void end_job(Ending ending);

  Mailbox& mailbox_;
  RankGroup ranks_;
  Observer& observer_;
  const StopToken* stop_;
  bool supervised_;

  std::mutex root_mutex_;
  RootState root_;
  Index ranks_done_ = 0;
  bool stopping_ = false;
  std::optional<double> next_checkpoint_;
  std::optional<double> snapshots_due_;

  std::mutex mutex_;  // for the members down to the next gap
  std::condition_variable woken_;
  std::optional<Ending> reported_;
  std::exception_ptr own_error_;
  std::deque<ObjectivePool> objectives_;
  bool ended_ = false;

  Ending ending_;
  std::atomic<bool> halted_ = false;
  bool stop_passed_on_ = false;
  double next_poll_ = 0.0;
  double next_progress_ = now();
  std::atomic<double> last_request_ = -kInfinity;
  std::atomic<Index> snapshot_calls_ = 0;
  std::atomic<Index> progress_calls_ = 0;
  std::atomic<const std::atomic<Activity>*> activity_ = nullptr;
  std::array<std::atomic<double>, kActivityNames.size()> seconds_in_{};
};

}  // namespace skerry
