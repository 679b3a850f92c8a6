#include "cli/process.hpp"

#include <pthread.h>
#include <sys/resource.h>
#include <unistd.h>

#include <csignal>
#include <future>
#include <thread>

#include "cli/objective_exit.hpp"
#include "mpi/launcher.hpp"
#include "runtime/thread_mailbox.hpp"
#include "skerry/core/errors.hpp"

namespace skerry {
namespace {

using namespace std::chrono_literals;

enum ExitStatus { kDone = 0, kFailed = 1, kBadInput = 2, kCheckpointed = 75 };

// Whatever SLURM, PBS, LSF, Grid Engine or a terminal sends to end a job.
constexpr std::array kStopSignals = {SIGUSR1, SIGUSR2, SIGTERM, SIGINT, SIGHUP, SIGQUIT, SIGXCPU};

StopToken stop;
std::atomic<int> caught_signal = 0;
std::atomic<bool> launched = false;

// mpirun kills its ranks 1 s after SIGTERM, and from Open MPI 5 on 0.25 s after.
void on_stop_signal(int number) {
  using enum StopToken::Cause;
  caught_signal = number;
  stop.request(number == SIGUSR1 || number == SIGUSR2 ? kEarlyWarning
               : number == SIGTERM && launched        ? kImminentKill
                                                      : kSignal);
}

void catch_signals() {
  struct sigaction action {};
  action.sa_handler = on_stop_signal;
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
    if (caught_signal == 0) end_process(128 + SIGPIPE);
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

void raise_limits() {
  // Each program that runs beside others needs some descriptors.
  constexpr rlim_t kEnoughFiles = 16384;
  rlimit limit{};
  getrlimit(RLIMIT_NOFILE, &limit);
  limit.rlim_cur = std::max(limit.rlim_cur, std::min(limit.rlim_max, kEnoughFiles));
  setrlimit(RLIMIT_NOFILE, &limit);

  // Fortran objectives often need `ulimit -s unlimited`, under which threads would get only 2 MB.
  getrlimit(RLIMIT_STACK, &limit);
  if (limit.rlim_cur != RLIM_INFINITY) return;
  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  pthread_attr_setstacksize(&attributes, std::size_t{1} << 30);
  pthread_setattr_default_np(&attributes);
  pthread_attr_destroy(&attributes);
}

// MPI waits for every task of the launch, and for ever if only this one runs skerry.
std::unique_ptr<Mailbox> join_ranks(Terminal& terminal, const Launcher& launcher) {
  const bool speaks = launcher.task == 0;
  if (launcher.lacks_process_manager && speaks) {
    terminal.note(
        "srun was given no --mpi; if MPI cannot start, use srun --mpi=pmix, or set SKERRY_ALONE=1 "
        "to run this task by itself");
  }
  std::promise<void> started;
  const std::jthread watch([&, done = started.get_future()] {
    for (const double start = now(); done.wait_for(100ms) != std::future_status::ready;) {
      if (stop.requested() && caught_signal != SIGUSR1 && now() > start + 2.0) {
        end_process(128 + caught_signal);
      }
      if (speaks && static_cast<int>(10 * (now() - start)) == 200) {
        terminal.note(fmt::format(
            "waiting for {} tasks to start skerry; if only this one does, set SKERRY_ALONE=1",
            launcher.tasks));
      }
    }
  });
  auto mailbox = start_mpi();
  started.set_value();
  if (mailbox->size() > 1 || launcher.tasks == 1) return mailbox;

  terminal.note(fmt::format(
      "the launcher started {} tasks, but MPI joined none of them, so each would run alone; use "
      "the mpirun of the MPI that "
      "skerry was built with, or srun --mpi=pmix, or set SKERRY_ALONE=1 if they are meant to",
      launcher.tasks));
  end_mpi();
  end_process(kBadInput);
}

// Open MPI's mpirun says so if it started skerry itself, rather than a script that called it.
bool repeats_first_task(const Launcher& launcher) {
  const char* started = std::getenv("OMPI_COMMAND");
  return launcher.task > 0 && started != nullptr &&
         Path(started).filename() == program_invocation_short_name;
}

int exit_status(const Ending& ending) {
  if (ending.status == Ending::Status::kStopped) {
    const int number = caught_signal != 0 ? caught_signal.load() : SIGTERM;
    return ending.claimed_output || number == SIGUSR1 ? kCheckpointed : 128 + number;
  }
  return ending.status == Ending::Status::kDone     ? kDone
         : ending.status == Ending::Status::kFailed ? kFailed
                                                    : kBadInput;
}

int count_processors(pid_t process) {
  cpu_set_t set;
  return sched_getaffinity(process, sizeof set, &set) == 0 ? CPU_COUNT(&set) : 0;
}

}  // namespace

void run_process(Terminal& terminal, bool uses_ranks,
                 const std::function<void(Runtime&)>& command) {
  const Launcher launcher = find_launcher();
  const char* alone = std::getenv("SKERRY_ALONE");
  if (!uses_ranks && repeats_first_task(launcher)) end_process(kDone);
  launched =
      uses_ranks && launcher.present && (alone == nullptr || *alone == '\0' || *alone == '0');
  catch_signals();
  raise_limits();
  const auto mailbox =
      launched ? join_ranks(terminal, launcher) : std::move(open_thread_mailboxes(1)[0]);

  Runtime runtime(*mailbox, terminal, &stop, true);
  std::thread([&] {
    block_signals_on_this_thread();
    catch_objective_exits(runtime);
    runtime.execute([&] { command(runtime); });
    while (true) pause();  // the supervisor may still read this thread's activity
  }).detach();
  runtime.supervise();

  // The search thread may be anywhere, even inside the user's code, so it is left as it is.
  const int status = exit_status(runtime.ending());
  std::fflush(stdout);
  if (launched) {
    std::thread([status] {
      std::this_thread::sleep_for(5s);
      end_process(status);
    }).detach();
    end_mpi();
  }
  end_process(status);
}

std::string advise_on_binding() {
  constexpr int kThreadsOfACore = 2;
  const int ours = count_processors(0);
  const int all = count_processors(getppid());
  if (!launched || ours > kThreadsOfACore || ours >= all) return "";
  return fmt::format(
      "each rank is bound to {} of {} CPUs, and so is its simulator; if that has threads, give "
      "mpirun --bind-to none, or SLURM --cpus-per-task",
      ours, all);
}

}  // namespace skerry
