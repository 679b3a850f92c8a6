#include "cli/objective_exit.hpp"

#include <sys/syscall.h>
#include <unistd.h>

#include <csignal>
#include <cstring>

namespace skerry {
namespace {

constexpr const char* kEnded = "the objective ended the process";
constexpr const char* kAdvice = "; have it return NaN for such a point, or run it as a worker";

const std::atomic<Activity>* search_activity = nullptr;
pid_t own_process = 0;  // a plugin's forked child may exit as it likes

bool in_objective() {
  return search_activity != nullptr && *search_activity == Activity::kEvaluating &&
         getpid() == own_process;
}

// Safe in a signal handler.
void write_message(std::initializer_list<const char*> parts) {
  std::array<char, 256> line{};
  std::size_t length = 0;
  for (const char* part : parts) {
    for (; *part != '\0' && length < line.size(); ++part) line[length++] = *part;
  }
  std::ignore = write(STDERR_FILENO, line.data(), length);
}

void on_crash(int number) {
  const char* what = number == SIGABRT  ? "aborted"
                     : number == SIGFPE ? "made an arithmetic fault"
                                        : "crashed";
  if (in_objective()) write_message({"skerry: the objective ", what, kAdvice, "\n"});
  raise(number);  // with the default action now, for the status and a core dump
}

[[noreturn]] void exit_at_once(int status) {
  if (!in_objective()) end_process(status);
  write_message({"skerry: ", kEnded, kAdvice, "\n"});
  end_process(1);
}

// We never call exit(), so a call is the objective's, as from Fortran's STOP. It destroys the
// calling thread's own objects first, while everything else is still whole.
struct ExitTrap {
  Runtime& runtime;

  ~ExitTrap() {
    runtime.report({Ending::Status::kFailed, std::string(kEnded) + ", by exit or STOP" + kAdvice});
    while (true) pause();
  }
};

}  // namespace

void catch_objective_exits(Runtime& runtime) {
  thread_local const ExitTrap trap{runtime};
  search_activity = &current_activity;
  own_process = getpid();
  // For exit() on a thread of the objective's own.
  std::atexit([] {
    if (in_objective()) exit_at_once(1);
  });

  static std::array<char, 1 << 16> spare_stack;  // for when the crash is of the stack itself
  const stack_t stack{spare_stack.data(), 0, spare_stack.size()};
  sigaltstack(&stack, nullptr);
  struct sigaction action {};
  action.sa_handler = on_crash;
  action.sa_flags = SA_ONSTACK | SA_RESETHAND;
  for (const int number : {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGABRT}) {
    sigaction(number, &action, nullptr);
  }
}

void end_process(int status) {
  while (true) syscall(SYS_exit_group, status);
}

}  // namespace skerry

// A plugin's calls find these before the C library's.
extern "C" void _exit(int status) { skerry::exit_at_once(status); }
extern "C" void _Exit(int status) noexcept { skerry::exit_at_once(status); }
extern "C" void quick_exit(int status) noexcept { skerry::exit_at_once(status); }
