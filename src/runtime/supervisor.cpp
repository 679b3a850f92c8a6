// The side of the runtime that watches over the job. Rank 0's supervisor makes every decision.
#include <algorithm>

#include "runtime/runtime.hpp"

namespace skerry {
namespace {

using Cause = StopToken::Cause;
using Status = Ending::Status;

// Seconds between looks at the messages. Each look takes a few microseconds from the search, so a
// rank looks often only while others keep asking.
constexpr double kQuickTick = 0.0001;
constexpr double kIdleTick = 0.005;
constexpr double kTickPerSilence = 0.1;
constexpr double kUnsupervisedTick = 0.001;
constexpr double kProgressPeriod = 0.2;

// How long runs get to reach the end of an epoch. One that is late resumes from its last snapshot
// and its journalled evaluations.
double patience_for(Cause cause) {
  return cause == Cause::kEarlyWarning ? 3.0 : cause == Cause::kImminentKill ? 0.1 : 0.5;
}

// Checkpoints are spaced so that writing them takes at most this share of the time.
constexpr double kMostTimeWriting = 0.005;
constexpr double kQuickWrite = 0.1;

}  // namespace

// What supervisors tell each other.
struct Runtime::Notice {
  enum class Kind { kEnded, kStop, kSnapshot, kHalt };

  Kind kind = Kind::kEnded;
  Ending ending = {};
  Cause cause = Cause::kNone;

  void fields(Archive& archive) { archive.unnamed(kind, ending, cause); }
};

// Also charges the time of each tick to whatever the search thread is doing at its end.
void Runtime::supervise() {
  for (double sampled = now(); poll(), !halted_;) {
    const double tick =
        std::clamp(kTickPerSilence * (now() - last_request_), kQuickTick, kIdleTick);
    std::unique_lock lock(mutex_);
    woken_.wait_for(lock, std::chrono::duration<double>(tick),
                    [this] { return reported_.has_value(); });
    const double time = now();
    const auto* mark = activity_.load();
    const Activity activity = mark != nullptr ? mark->load() : Activity::kWaiting;
    seconds_in_[static_cast<int>(activity)] += time - std::exchange(sampled, time);
  }
}

void Runtime::poll_if_due() {
  if (supervised_ || now() < next_poll_) return;
  poll();
  next_poll_ = now() + kUnsupervisedTick;
}

void Runtime::poll() {
  if (halted_) return;
  guard([this] {
    pass_on_news();
    while (!halted_) {
      const auto message = mailbox_.poll(Channel::kControl, kAnyRank);
      if (!message) break;
      read(from_bytes<Notice>(message->bytes));
    }
    if (!is_root()) return;
    const std::lock_guard lock(root_mutex_);
    if (!halted_) direct();
  });
  if (!halted_) return;
  mailbox_.close();
  const std::lock_guard lock(mutex_);
  ended_ = true;
  woken_.notify_all();
}

void Runtime::pass_on_news() {
  if (stop_ != nullptr && stop_->requested() && !std::exchange(stop_passed_on_, true)) {
    tell_root({.kind = Notice::Kind::kStop, .cause = stop_->cause()});
  }
  std::unique_lock lock(mutex_);
  const std::optional<Ending> ending = std::exchange(reported_, std::nullopt);
  lock.unlock();
  if (ending) tell_root({Notice::Kind::kEnded, *ending});

  if (now() < next_progress_) return;
  next_progress_ =
      now() + kProgressPeriod * std::max(1.0, static_cast<double>(mailbox_.size()) / 200);
  ++progress_calls_;
  const std::lock_guard root_lock(root_mutex_);
  if (halted_ || !root_.store || !root_.store->at_work()) return;
  if (root_.scheduler) root_.scheduler->report_progress(now());
  observer_.progress(root_.store->journal());
}

void Runtime::tell_root(const Notice& notice) {
  if (is_root()) return read(notice);
  mailbox_.send(0, Channel::kControl, to_bytes(notice));
}

void Runtime::tell_all(const Notice& notice) {
  const Bytes bytes = to_bytes(notice);
  for (Index rank = 1; rank < mailbox_.size(); ++rank) {
    mailbox_.send(rank, Channel::kControl, bytes);
  }
}

void Runtime::read(const Notice& notice) {
  const std::lock_guard lock(root_mutex_);
  if (halted_) return;
  switch (notice.kind) {
    case Notice::Kind::kSnapshot:
      ++snapshot_calls_;
      return;
    case Notice::Kind::kHalt:
      return halt(notice.ending);
    case Notice::Kind::kStop:
      return begin_to_stop(notice.cause);
    case Notice::Kind::kEnded:
      if (notice.ending.status != Status::kDone || ++ranks_done_ == mailbox_.size()) {
        end_job(notice.ending);
      }
  }
}

void Runtime::serve_requests() {
  // Bounded, so that a flood of requests cannot keep us from a stop.
  for (Index served = 0; served < 4 * mailbox_.size() + 64 && root_.scheduler && !halted_;
       ++served) {
    const auto message = mailbox_.poll(Channel::kRequest, kAnyRank);
    if (!message) return;
    auto request = from_bytes<Request>(message->bytes);
    const double time = now();
    if (request.has_reply()) last_request_ = time;
    root_.scheduler->handle(message->rank, std::move(request), time);
  }
}

void Runtime::direct() {
  serve_requests();
  if (root_.store && root_.store->finished()) return;  // only the printing is left
  const bool at_work = root_.store && root_.store->at_work();
  const bool saved = at_work && (!root_.scheduler || root_.scheduler->has_all_snapshots());
  const bool ready = snapshots_due_ && (saved || now() > *snapshots_due_);
  if (ready && stopping_) return end_job({Status::kStopped});
  if (!at_work) return;

  root_.store->release(now());
  if (ready) take_periodic_checkpoint();
  if (!next_checkpoint_) next_checkpoint_ = now() + root_.checkpoint_interval;
  if (!snapshots_due_ && now() >= *next_checkpoint_) call_for_snapshots(patience_for(Cause::kNone));
}

// After a signal, snapshots of a job with programs would only be taken back.
void Runtime::begin_to_stop(Cause cause) {
  if (std::exchange(stopping_, true)) return;
  if (cause == Cause::kCaller || !root_.store || !root_.store->at_work() ||
      !root_.store->window().exists()) {
    return call_for_snapshots(patience_for(cause));
  }
  root_.store->retract(now());
  end_job({Status::kStopped});
}

void Runtime::call_for_snapshots(double patience) {
  if (root_.scheduler) root_.scheduler->call_for_snapshots(now());
  snapshots_due_ = now() + patience;
  ++snapshot_calls_;
  tell_all({Notice::Kind::kSnapshot});
}

void Runtime::take_periodic_checkpoint() {
  CheckpointStore& store = *root_.store;
  const bool named = !store.output().empty();
  const double start = now();
  try {
    store.checkpoint();
    if (!named && !store.output().empty()) {
      observer_.note("this is taking a while, so it is saved as " + store.output().string());
    }
  } catch (const std::runtime_error& error) {
    observer_.note(std::string("going on without a new checkpoint: ") + error.what());
  }
  const double writing = now() - start;
  const double affordable = writing > kQuickWrite ? writing / kMostTimeWriting : 0.0;
  next_checkpoint_ = now() + std::max(root_.checkpoint_interval, affordable);
  snapshots_due_.reset();
}

void Runtime::end_job(Ending ending) {
  ending.claimed_output = root_.store != nullptr;
  if (root_.store && !root_.store->finished()) {
    CheckpointStore& store = *root_.store;
    const bool stopped = ending.status == Status::kStopped && store.begun();
    const bool has_work = stopped || (store.begun() && store.journal().has_work());
    const auto attempt = [&](const std::function<void()>& step) {
      try {
        step();
      } catch (const std::exception& error) {
        if (ending.status == Status::kStopped) ending = {Status::kFailed, error.what(), true};
      }
    };
    attempt([&] { stopped ? store.suspend() : store.abandon(); });
    if (has_work) ending.saved_as = store.output();
    if (has_work && ending.status != Status::kBadInput) {
      attempt([&] { observer_.cut_short(store.journal()); });
    }
  }
  observer_.ended(ending);
  tell_all({Notice::Kind::kHalt, ending});
  halt(ending);
}

void Runtime::halt(const Ending& ending) {
  const std::lock_guard lock(mutex_);
  ending_ = ending;
  halted_ = true;
  for (ObjectivePool& pool : objectives_) pool.interrupt();
}

}  // namespace skerry
