#pragma once

#include <list>
#include <map>
#include <set>

#include "runtime/asynchronous_driver.hpp"
#include "runtime/run_queue.hpp"
#include "store/checkpoint_store.hpp"

namespace skerry {

// Rank 0's part of a job: it hands out runs and points to workers as they come free, and journals
// what they report. It only answers calls, and knows neither MPI nor threads.
class Scheduler {
 public:
  using Send = std::function<void(Index worker, const Reply& reply)>;

  Scheduler(CheckpointStore& store, Runs runs, Placement placement, Send send);

  void handle(Index worker, Request request, double time);

  // Begins to wait for a snapshot from every group that has a run.
  void call_for_snapshots(double time);
  bool has_all_snapshots() const { return awaited_.empty(); }
  void report_progress(double time);

 private:
  // A run whose points pass through here.
  struct SharedRun {
    explicit SharedRun(RunPlan given) : plan(std::move(given)), cache(*plan.problem) {}

    RunPlan plan;
    EvaluationCache cache;
    std::optional<AsynchronousDriver> driver;
    Index leader = -1;  // of the group that has it in lockstep
    Index orders = 0;
    Index tasks = 0;  // under way
    double seconds_a_point = 1.0;

    void note_time(const Task& result);
    Index points_within(double seconds) const;
  };

  // A batch that waits for its answers.
  struct Order {
    SharedRun& run;
    std::optional<Index> owner;  // none if it is the run's own driver
    Task batch;
    EvaluationCache::Lookup lookup;
    double deadline;
    Index dealt = 0;
  };

  // The part of an order that a worker is evaluating.
  struct Part {
    Order* order = nullptr;
    Index first = 0;
  };

  void deal_runs(Index worker, const Request& request);
  SharedRun& shared_run(Index run);
  void add_order(SharedRun& run, std::optional<Index> owner, Task batch, double deadline);
  void take_result(Index worker, const Task& result);

  void dispatch(double time);
  bool answer(Order& order, double time);
  void deal_points(Order& order, double time);
  bool advance_drivers(double time);

  CheckpointStore& store_;
  Runs runs_;
  Placement placement_;
  Send send_;

  RunQueue queue_;
  std::set<Index> working_;  // the first workers of groups
  std::set<Index> awaited_;

  std::map<Index, SharedRun> shared_;
  std::list<Order> orders_;
  std::vector<Part> parts_;  // by worker
  std::deque<Index> idle_;
};

}  // namespace skerry
