#include "study/session.hpp"

#include <pthread.h>
#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>
#include <csignal>
#include <thread>

#include "skerry/core/errors.hpp"
#include "study/supervisor.hpp"

namespace skerry {
namespace {

constexpr std::array kStopSignals = {SIGUSR1, SIGTERM, SIGINT, SIGHUP};

void catch_signals() {
  struct sigaction action {};
  action.sa_handler = [](int number) { caught_signal = number; };
  action.sa_flags = SA_RESTART;
  for (const int number : kStopSignals) {
    struct sigaction before {};
    sigaction(number, nullptr, &before);
    const bool under_nohup = number == SIGHUP && before.sa_handler == SIG_IGN;
    if (!under_nohup) sigaction(number, &action, nullptr);
  }
  // With a handler, a write past the file-size limit fails like one to a full disk.
  action.sa_handler = [](int) {};
  sigaction(SIGXFSZ, &action, nullptr);
  // Ctrl-C also ends the `tee` that reads us, and that must not end us before we have saved.
  action.sa_handler = [](int) {
    if (caught_signal == 0) _exit(128 + SIGPIPE);
  };
  sigaction(SIGPIPE, &action, nullptr);
}

// Signals would cut short a sleep or a read inside the user's objective.
void block_signals_on_this_thread() {
  sigset_t signals;
  sigemptyset(&signals);
  for (const int number : kStopSignals) sigaddset(&signals, number);
  pthread_sigmask(SIG_BLOCK, &signals, nullptr);
}

// Fortran objectives often need `ulimit -s unlimited`, under which threads would get only 2 MB.
void give_threads_a_main_stack() {
  rlimit stack{};
  getrlimit(RLIMIT_STACK, &stack);
  if (stack.rlim_cur != RLIM_INFINITY) return;
  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  pthread_attr_setstacksize(&attributes, std::size_t{1} << 30);
  pthread_setattr_default_np(&attributes);
  pthread_attr_destroy(&attributes);
}

// We only ever leave by _exit, so a call of exit() is the objective's, as from Fortran's STOP. It
// destroys the calling thread's own objects first, while everything else is still whole.
struct ExitTrap {
  Supervisor& supervisor;

  ~ExitTrap() {
    supervisor.command_ended({Notice::Kind::kFailed, kFailed,
                              "the objective ended the process, by exit or STOP; have it return "
                              "NaN for such a point, or run it as a worker"});
    Session::wait_for_the_end();
  }
};

Notice outcome_of(const std::function<void()>& command) {
  try {
    command();
    return {Notice::Kind::kDone};
  } catch (const InputError& error) {
    return {Notice::Kind::kFailed, kBadInput, error.what()};
  } catch (const std::bad_alloc&) {
    return {Notice::Kind::kFailed, kFailed, "out of memory"};
  } catch (const std::exception& error) {
    return {Notice::Kind::kFailed, kFailed, error.what()};
  }
}

}  // namespace

Session::Session() {
  catch_signals();
  world_ = std::make_unique<World>();
  office_ = std::make_unique<Office>();
}

Session::~Session() = default;

void Session::run(Console& console, const std::function<void()>& command) {
  console_ = &console;
  Supervisor supervisor(*this);
  give_threads_a_main_stack();
  std::thread([&] {
    block_signals_on_this_thread();
    thread_local const ExitTrap trap{supervisor};
    supervisor.watch(current_activity);
    const Notice ending = outcome_of(command);
    const ActivityScope scope(Activity::kWaiting);
    supervisor.command_ended(ending);
    wait_for_the_end();  // the supervisor still reads this thread's activity
  }).detach();
  supervisor.run();
}

bool Session::signalled() { return caught_signal != 0; }

void Session::wait_for_the_end() {
  while (true) std::this_thread::sleep_for(std::chrono::hours(1));
}

ActivityTimes Session::timesheet() const {
  ActivityTimes seconds{};
  std::ranges::copy(seconds_in_, seconds.begin());
  return seconds;
}

}  // namespace skerry
