#include "runtime/scheduler.hpp"

#include <algorithm>
#include <cmath>

namespace skerry {
namespace {

// Quick points go out several at a time, to about this much work, so that messages cost little.
// An asynchronous search gets less, since its answers grow stale meanwhile.
constexpr double kLockstepTask = 0.01;
constexpr double kAsynchronousTask = 0.002;
constexpr double kForgetting = 0.8;

}  // namespace

Index Scheduler::SharedRun::points_within(double seconds) const {
  return static_cast<Index>(std::clamp(seconds / seconds_a_point, 1.0, 1e6));
}

// Cautiously, as two slow points on one worker cost far more than a message. A failure may come at
// once, and says nothing of the others.
void Scheduler::SharedRun::note_time(const Task& result) {
  if (std::isnan(result.outputs[0])) return;
  const Index points = std::ssize(result.outputs) / result.width;
  seconds_a_point =
      std::max({result.seconds / static_cast<double>(points), kForgetting * seconds_a_point, 1e-9});
}

Scheduler::Scheduler(CheckpointStore& store, Runs runs, Placement placement, Send send)
    : store_(store),
      runs_(std::move(runs)),
      placement_(placement),
      send_(std::move(send)),
      queue_(store.journal(), runs_.numbers, placement.workers),
      parts_(placement.workers) {}

void Scheduler::handle(Index worker, Request request, double time) {
  using enum Request::Kind;
  store_.add(request.entries, request.crashed, time);
  if (request.ends_snapshot || request.kind == kStateless) awaited_.erase(worker);
  const auto [run, island] = request.task.origin;
  switch (request.kind) {
    case kEntries:
      return;
    case kStateless:
      working_.erase(worker);
      return;
    case kReceipt:
      return send_(worker, {});
    case kRuns:
      return deal_runs(worker, request);
    case kSavedState:
      return send_(worker, {.entries = store_.journal().island_entries(run, island)});
    case kSubmit:
      shared_run(run).leader = worker - worker % placement_.group_size;
      add_order(shared_run(run), worker, std::move(request.task), time + request.seconds_left);
      break;
    case kResult:
      take_result(worker, request.task);
      break;
    case kIdle:
      break;
  }
  idle_.push_back(worker);
  dispatch(time);
}

void Scheduler::deal_runs(Index worker, const Request& request) {
  std::erase_if(shared_, [worker](const auto& run) { return run.second.leader == worker; });
  queue_.put_back(request.unused);
  const Reply reply{.runs = queue_.take(request.count)};
  awaited_.erase(worker);
  if (reply.runs.empty()) {
    working_.erase(worker);
  } else {
    working_.insert(worker);
  }
  send_(worker, reply);
}

Scheduler::SharedRun& Scheduler::shared_run(Index run) {
  if (const auto found = shared_.find(run); found != shared_.end()) return found->second;
  SharedRun& shared = shared_.try_emplace(run, runs_.plan(run)).first->second;
  const Journal& journal = store_.journal();
  if (runs_.schedule == Scheduling::kAsynchronous) {
    shared.driver.emplace(run, shared.plan, shared.cache,
                          journal.begun(run) ? journal.island_entries(run, 0) : "");
  } else if (EvaluationCache::learns(*shared.plan.problem)) {
    for (const LoggedEvaluation& row : journal.evaluations(run)) shared.cache.remember(row);
  }
  return shared;
}

void Scheduler::add_order(SharedRun& run, std::optional<Index> owner, Task batch, double deadline) {
  auto lookup = run.cache.look_up(batch.origin, batch.batch());
  orders_.push_back({run, owner, std::move(batch), std::move(lookup), deadline});
  ++run.orders;
}

void Scheduler::take_result(Index worker, const Task& result) {
  Order& order = *parts_[worker].order;
  order.lookup.answer(parts_[worker].first, result.outputs);
  order.batch.seconds += result.seconds;
  order.run.note_time(result);
  --order.run.tasks;
}

// Orders are served first come, first served.
void Scheduler::dispatch(double time) {
  do {
    // An order that runs out of time may release another that waits for the same point.
    while (orders_.remove_if([&](Order& order) { return answer(order, time); }) > 0) continue;
    for (Order& order : orders_) deal_points(order, time);
  } while (runs_.schedule == Scheduling::kAsynchronous && advance_drivers(time));

  if (!orders_.empty() || std::ssize(idle_) < placement_.workers) return;
  for (const Index worker : std::exchange(idle_, {})) send_(worker, {});
}

// An owner that is busy with another island's point gets its answer when it is next idle.
bool Scheduler::answer(Order& order, double time) {
  // An island's first point is always tried, so that the run has a result.
  const bool begun = order.dealt > 0 || order.batch.numbers[0] > 0;
  if (time >= order.deadline && begun) order.lookup.drop_from(order.dealt);
  if (!order.lookup.complete()) return false;
  const auto owner = order.owner ? std::ranges::find(idle_, *order.owner) : idle_.end();
  if (order.owner && owner == idle_.end()) return false;

  Bytes entries;
  const Index answered = order.lookup.deliver(order.batch.batch(), entries);
  store_.add(entries, false, time);
  --order.run.orders;
  if (!order.owner) {
    order.run.driver->tell(order.batch);
    return true;
  }
  Reply reply;
  reply.task.outputs = std::move(order.batch.outputs);
  reply.task.outputs.resize(answered * order.batch.width);
  reply.task.seconds = order.batch.seconds;
  idle_.erase(owner);
  send_(*order.owner, reply);
  return true;
}

void Scheduler::deal_points(Order& order, double time) {
  Task& missed = order.lookup.missed;
  SharedRun& run = order.run;
  while (!idle_.empty() && order.dealt < missed.size() && run.tasks < placement_.points_at_once &&
         (time < order.deadline || (order.dealt == 0 && order.batch.numbers[0] == 0))) {
    const Index left = missed.size() - order.dealt;
    const bool whole = !order.owner || (left > 1 && left <= run.points_within(kAsynchronousTask));
    const Index count = whole ? left
                              : std::min(run.points_within(kLockstepTask),
                                         ceil_div(left, placement_.points_at_once));
    const Index worker = idle_.front();
    idle_.pop_front();
    parts_[worker] = {&order, order.dealt};
    ++run.tasks;
    send_(worker, {true, Task::copy_of(missed.origin, missed.batch().slice(order.dealt, count))});
    order.dealt += count;
  }
}

// Opens and closes asynchronous runs, and has one of them order points for an idle worker. Returns
// whether anything happened.
bool Scheduler::advance_drivers(double time) {
  for (auto& [number, run] : shared_) {
    AsynchronousDriver& driver = *run.driver;
    const bool room = !idle_.empty() && run.orders < placement_.points_at_once;
    Task task =
        room ? driver.ask(run.points_within(kAsynchronousTask), placement_.points_at_once == 1)
             : Task();
    // Before the points go out, so that no evaluation is journalled ahead of its ask.
    store_.add(driver.take_entries(), false, time);
    if (task.size() > 0) {
      add_order(run, std::nullopt, std::move(task), kInfinity);
      return true;
    }
    if (driver.finished()) {
      shared_.erase(Index{number});
      return true;
    }
  }
  if (std::ssize(shared_) == placement_.runs_at_once) return false;
  const std::vector<RunAssignment> next = queue_.take(1);
  if (!next.empty()) shared_run(next[0].run);
  return !next.empty();
}

void Scheduler::call_for_snapshots(double time) {
  awaited_ = working_;
  for (auto& [number, run] : shared_) {
    if (run.driver) store_.add(run.driver->snapshot(), false, time);
  }
}

void Scheduler::report_progress(double time) {
  for (auto& [number, run] : shared_) {
    if (run.driver) store_.add(run.driver->progress(), false, time);
  }
}

}  // namespace skerry
