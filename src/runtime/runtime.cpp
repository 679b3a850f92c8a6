// The side of the runtime that the job's own code uses.
#include "runtime/runtime.hpp"

#include <thread>

#include "skerry/core/errors.hpp"

namespace skerry {
namespace {

Ending ending_for(const std::exception_ptr& error) {
  using enum Ending::Status;
  try {
    std::rethrow_exception(error);
  } catch (const InputError& refusal) {
    return {kBadInput, refusal.what()};
  } catch (const std::bad_alloc&) {
    return {kFailed, "out of memory"};
  } catch (const std::exception& failure) {
    return {kFailed, failure.what()};
  } catch (...) {
    return {kFailed, "the objective threw an exception"};
  }
}

}  // namespace

Runtime::Runtime(Mailbox& mailbox, Observer& observer, const StopToken* stop, bool supervised)
    : mailbox_(mailbox),
      ranks_(mailbox, 0, mailbox.size()),
      observer_(observer),
      stop_(stop),
      supervised_(supervised) {
  mailbox.while_waiting = [this] {
    // A rank 0 that waits anyway answers sooner than its supervisor wakes.
    if (const std::unique_lock lock(root_mutex_, std::try_to_lock); lock && is_root()) {
      serve_requests();
    }
    check();
  };
}

void Runtime::execute(const std::function<void()>& body) {
  activity_ = &current_activity;
  if (guard(body)) report({});
  const ActivityScope scope(Activity::kWaiting);
  for (poll_if_due(); !supervised_ && !halted_; poll()) {
    std::this_thread::sleep_for(std::chrono::microseconds(100));
  }
  std::unique_lock lock(mutex_);
  woken_.wait(lock, [this] { return ended_; });
}

bool Runtime::guard(const std::function<void()>& code) {
  try {
    code();
    return true;
  } catch (...) {
    if (halted_) return false;  // whatever goes wrong now is the ending's own doing
    const std::exception_ptr error = std::current_exception();
    {
      const std::lock_guard lock(mutex_);
      if (!own_error_) own_error_ = error;
    }
    report(ending_for(error));
    return false;
  }
}

void Runtime::report(Ending ending) {
  const std::lock_guard lock(mutex_);
  if (!reported_) reported_ = std::move(ending);
  if (!supervised_) next_poll_ = 0.0;
  woken_.notify_all();
}

void Runtime::rethrow_failure() const {
  if (ending_.status < Ending::Status::kFailed) return;
  if (own_error_) std::rethrow_exception(own_error_);
  if (ending_.status == Ending::Status::kBadInput) throw InputError(ending_.message);
  fail("on another rank: {}", ending_.message);
}

void Runtime::await_halt() {
  for (;; std::this_thread::sleep_for(std::chrono::milliseconds(1))) check();
}

ObjectivePool& Runtime::objectives(Index worker) {
  const std::lock_guard lock(mutex_);
  if (halted_) throw Halted();
  while (std::ssize(objectives_) <= worker) objectives_.emplace_back();
  return objectives_[worker];
}

ActivityTimes Runtime::times() const {
  ActivityTimes seconds{};
  std::ranges::copy(seconds_in_, seconds.begin());
  return seconds;
}

void Runtime::with_root(const std::function<void(RootState&)>& use) {
  if (!is_root()) return;
  const std::lock_guard lock(root_mutex_);
  if (halted_) throw Halted();
  use(root_);
}

void Runtime::drop_scheduler() noexcept {
  const std::lock_guard lock(root_mutex_);
  root_.scheduler.reset();
}

void Runtime::tell_scheduler(Index worker, Request request) {
  const ActivityScope scope(Activity::kWriting);
  if (!is_root()) {
    mailbox_.await_sends();  // the one before, so that they cannot pile up
    mailbox_.send(0, Channel::kRequest, to_bytes(request));
    if (!supervised_) mailbox_.await_sends();  // nothing else would move a long one along
    return;
  }
  const std::lock_guard lock(root_mutex_);
  if (halted_) throw Halted();
  if (root_.scheduler) root_.scheduler->handle(worker, std::move(request), now());
}

}  // namespace skerry
