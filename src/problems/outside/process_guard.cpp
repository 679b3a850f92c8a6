#include "problems/outside/process_guard.hpp"

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/wait.h>

#include <atomic>
#include <csignal>

#include "problems/outside/environment.hpp"
#include "skerry/core/errors.hpp"

namespace skerry::outside {
namespace {

// Sleeps until its input closes. Descriptor 1 is the pid file, and $1 the scratch folder.
constexpr const char* kWatchdog = R"sh(
trap '' HUP INT TERM USR1 USR2
PATH=/usr/bin:/bin:$PATH
read -r _
read -r leader <&1
if [ -n "$leader" ]; then
  kill -KILL "-$leader"
  for file in $(grep -lE "\) . [0-9]+ [0-9]+ $leader [^)]*$" /proc/[0-9]*/stat); do
    pid=${file#/proc/}
    kill -KILL "-${pid%/stat}" "${pid%/stat}"
  done
fi
[ -n "$1" ] || exit
rm -rf -- "$1" || { sleep 1; rm -rf -- "$1"; } && rm -f -- "$1.lock"
)sh";

// A launcher may leave SIGCHLD ignored, which would discard exit codes. A handler stays.
void keep_exit_codes() {
  struct sigaction action {};
  sigaction(SIGCHLD, nullptr, &action);
  if (action.sa_handler == SIG_IGN) std::signal(SIGCHLD, SIG_DFL);
}

}  // namespace

ProcessGuard::ProcessGuard(Scratch scratch)
    : pid_file_(checked(memfd_create("skerry-child", MFD_CLOEXEC), "cannot make a memory file")) {
  keep_exit_codes();
  Channel input = open_pipe();
  const Descriptor nowhere(checked(open("/dev/null", O_WRONLY | O_CLOEXEC), "/dev/null"));
  if (scratch == Scratch::kFolder) scratch_.emplace();
  watchdog_ =
      spawn({{"/bin/sh", "-c", kWatchdog, "watchdog", this->scratch()}, child_environment(), "/"},
            {*input.reader, *pid_file_, *nowhere});
  watchdog_input_ = std::move(input.writer);
}

ProcessGuard::~ProcessGuard() {
  close();
  kill(watchdog_, SIGKILL);
  waitpid(watchdog_, nullptr, 0);
}

pid_t ProcessGuard::start(const Launch& launch, std::array<int, 3> streams) {
  const std::lock_guard lock(mutex_);
  check_open();
  record(spawn(launch, streams));
  return child_;
}

void ProcessGuard::release() {
  const std::lock_guard lock(mutex_);
  record(0);
}

void ProcessGuard::close() {
  const std::lock_guard lock(mutex_);
  closed_ = true;
  if (child_ != 0) kill_session(child_);
  if (scratch_) scratch_->remove();
}

void ProcessGuard::check_open() const {
  if (closed_) fail("the evaluation was interrupted");
}

void ProcessGuard::record(pid_t child) {
  child_ = child;
  const std::string line = child == 0 ? "\n" : fmt::format("{}\n", child);
  // If this fails, the child is only unknown to the watchdog.
  std::ignore = pwrite(*pid_file_, line.data(), line.size(), 0);
}

}  // namespace skerry::outside
