#include "study/supervisor.hpp"

#include <unistd.h>

#include <algorithm>
#include <csignal>
#include <cstdio>
#include <thread>

#include "problems/children.hpp"

namespace skerry {
namespace {

// Seconds between looks at the messages. Each look takes a few microseconds from the search, so a
// rank looks often only while others keep asking.
constexpr double kQuickTick = 0.0002;
constexpr double kIdleTick = 0.005;
constexpr double kTickPerSilence = 0.1;
constexpr double kProgressPeriod = 0.2;

// How long runs get to reach the end of an epoch. One that is late resumes from its last snapshot
// and its journalled evaluations. SIGUSR1 is an early warning, but mpirun kills its ranks 1 s after
// SIGTERM, and from Open MPI 5 on 0.25 s after.
constexpr double kPatience = 0.5;
constexpr double kPatienceAfterWarning = 3.0;
constexpr double kPatienceBeforeKill = 0.1;

// Checkpoints are spaced so that writing them takes at most this share of the time.
constexpr double kMostTimeWriting = 0.005;
constexpr double kQuickWrite = 0.1;

constexpr double kPatienceWithMpi = 5.0;

}  // namespace

std::atomic<int> caught_signal = 0;

void Notice::fields(Archive& archive) {
  archive("kind", kind);
  archive("number", number);
  archive("message", message);
}

void Supervisor::command_ended(Notice how) {
  const std::lock_guard lock(mutex_);
  ending_ = std::move(how);
  woken_.notify_one();
}

void Supervisor::run() {
  while (true) {
    try {
      if (broker_.serve()) last_request_ = now();
      pass_on_news();
      while (const auto message = world_.poll(Channel::kControl)) {
        read(from_bytes<Notice>(message->bytes));
      }
      if (session_.is_root()) direct();
      rest(std::clamp(kTickPerSilence * (now() - last_request_), kQuickTick, kIdleTick));
    } catch (const std::exception& error) {
      tell_root({Notice::Kind::kFailed, kFailed, error.what()});
    }
  }
}

// Also charges the time since the last rest to whatever the search thread is doing now.
void Supervisor::rest(double seconds) {
  std::unique_lock lock(mutex_);
  woken_.wait_for(lock, std::chrono::duration<double>(seconds),
                  [this] { return ending_.has_value(); });
  const double time = now();
  const auto* mark = activity_.load();
  const Activity activity = mark != nullptr ? mark->load() : Activity::kWaiting;
  session_.seconds_in_[static_cast<int>(activity)] += time - std::exchange(last_sample_, time);
}

void Supervisor::pass_on_news() {
  if (caught_signal != 0 && !std::exchange(signal_passed_on_, true)) {
    tell_root({Notice::Kind::kSignalled, caught_signal});
  }
  std::unique_lock lock(mutex_);
  const std::optional<Notice> ending = std::exchange(ending_, std::nullopt);
  lock.unlock();
  if (ending) tell_root(*ending);

  if (now() < next_progress_) return;
  next_progress_ =
      now() + kProgressPeriod * std::max(1.0, static_cast<double>(world_.size()) / 200);
  ++session_.progress_calls_;
  if (!session_.is_root()) return;
  const std::unique_lock office(session_.office().mutex, std::try_to_lock);
  if (office && session_.office().at_work()) console_.progress(session_.office().vault->ledger());
}

void Supervisor::tell_root(const Notice& notice) {
  if (session_.is_root()) return read(notice);
  world_.send(0, Channel::kControl, to_bytes(notice));
}

void Supervisor::tell_all(const Notice& notice) {
  const Bytes bytes = to_bytes(notice);
  for (Index rank = 1; rank < world_.size(); ++rank) world_.send(rank, Channel::kControl, bytes);
}

void Supervisor::read(const Notice& notice) {
  switch (notice.kind) {
    case Notice::Kind::kSnapshot:
      ++session_.snapshot_calls_;
      return;
    case Notice::Kind::kHalt:
      halt(notice.number);
    case Notice::Kind::kFailed:
      stop_for_failure(notice);
    case Notice::Kind::kDone:
      if (++ranks_done_ == world_.size()) halt_all(kDone);
      return;
    case Notice::Kind::kSignalled:
      if (signal_ != 0) return;
      signal_ = notice.number;
      const std::lock_guard lock(session_.office().mutex);
      const double patience =
          signal_ == SIGTERM && world_.launched() ? kPatienceBeforeKill : kPatience;
      call_for_snapshots(signal_ == SIGUSR1 ? kPatienceAfterWarning : patience);
  }
}

void Supervisor::direct() {
  Office& office = session_.office();
  // The search thread may hold the office for long, as when it writes the final output.
  const std::unique_lock lock(office.mutex, std::try_to_lock);
  if (!lock) return;
  serve_requests();
  if (office.vault && office.vault->finished()) return;  // only the printing is left

  const bool overdue = snapshots_due_ && now() > *snapshots_due_;
  const bool ready = overdue || (snapshots_due_ && office.at_work() && office.has_all_snapshots());
  if (ready && signal_ != 0) stop_for_signal();
  if (!office.at_work()) return;

  if (ready) take_periodic_checkpoint();
  if (!next_checkpoint_) next_checkpoint_ = now() + office.checkpoint_interval;
  if (!snapshots_due_ && now() >= *next_checkpoint_) call_for_snapshots(kPatience);
}

void Supervisor::serve_requests() {
  // Bounded, so that a flood of requests cannot keep us from a signal.
  for (Index served = 0; served < 4 * world_.size() + 64; ++served) {
    const auto message = world_.poll(Channel::kRequest);
    if (!message) return;
    const auto request = from_bytes<Request>(message->bytes);
    Bytes answer = session_.office().handle(message->rank, request);
    if (!request.wants_answer()) continue;
    last_request_ = now();
    world_.send(message->rank, Channel::kReply, std::move(answer));
  }
}

void Supervisor::call_for_snapshots(double patience) {
  session_.office().await_snapshots();
  snapshots_due_ = now() + patience;
  ++session_.snapshot_calls_;
  tell_all({Notice::Kind::kSnapshot});
}

void Supervisor::take_periodic_checkpoint() {
  Office& office = session_.office();
  const bool named = !office.vault->output().empty();
  const double start = now();
  try {
    office.vault->checkpoint();
    if (!named) {
      console_.note("this is taking a while, so it is saved as " + office.vault->output().string());
    }
  } catch (const std::runtime_error& error) {
    console_.note(std::string("going on without a new checkpoint: ") + error.what());
  }
  const double writing = now() - start;
  const double affordable = writing > kQuickWrite ? writing / kMostTimeWriting : 0.0;
  next_checkpoint_ = now() + std::max(office.checkpoint_interval, affordable);
  snapshots_due_.reset();
}

void Supervisor::stop_for_signal() {
  Office& office = session_.office();
  if (!office.at_work()) {
    const bool resumable = office.vault || signal_ == SIGUSR1;
    if (office.vault) office.vault->abandon();
    if (resumable) console_.note("stopped by a signal before any work");
    halt_all(resumable ? kCheckpointed : 128 + signal_);
  }
  office.vault->suspend();
  console_.cut_short(office.vault->ledger());
  console_.suspended(office.vault->output());
  halt_all(kCheckpointed);
}

void Supervisor::stop_for_failure(const Notice& failure) {
  Office& office = session_.office();
  office.mutex.lock();  // for good
  const bool has_work = office.at_work() && office.vault->ledger().has_work();
  try {
    if (has_work && failure.number == kFailed) console_.cut_short(office.vault->ledger());
  } catch (const std::exception& error) {
    console_.note(error.what());
  }
  console_.note(failure.message);
  if (office.vault && !office.vault->finished()) office.vault->abandon();
  if (has_work && !office.vault->output().empty()) {
    console_.note("the work so far is kept; add --resume to continue");
  }
  halt_all(failure.number);
}

void Supervisor::halt_all(int status) {
  tell_all({Notice::Kind::kHalt, status});
  halt(status);
}

// The search thread may be anywhere, even inside the user's code, so it is left as it is.
void Supervisor::halt(int status) {
  std::fflush(stdout);
  end_children();
  std::thread([status] {
    std::this_thread::sleep_for(std::chrono::duration<double>(kPatienceWithMpi));
    _exit(status);
  }).detach();
  world_.close();
  _exit(status);
}

}  // namespace skerry
