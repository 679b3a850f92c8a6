#include "problems/outside/warden.hpp"

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/wait.h>

#include <atomic>
#include <csignal>
#include <cstdlib>
#include <cstring>
#include <mutex>
#include <set>

#include "problems/children.hpp"
#include "skerry/core/errors.hpp"

namespace skerry::outside {
namespace {

// Sleeps until its input, the lifeline, closes. Descriptor 1 is the note, and $1 the scratch
// folder.
constexpr const char* kWatchdog = R"sh(
trap '' HUP INT TERM USR1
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
[ -z "$1" ] || rm -rf -- "$1" || { sleep 1; rm -rf -- "$1"; }
)sh";

std::atomic<bool> ending = false;
std::mutex wardens_mutex;
std::set<const Warden*> wardens;

std::filesystem::path make_scratch() {
  const char* chosen = std::getenv("TMPDIR");
  const std::filesystem::path parent = chosen != nullptr && *chosen != '\0' ? chosen : "/tmp";
  std::string name = std::filesystem::absolute(parent / "skerry-XXXXXX");
  if (mkdtemp(name.data()) == nullptr) {
    refuse("cannot make a scratch folder in {}: {}; set TMPDIR to a folder that you can write in",
           parent.string(), std::strerror(errno));
  }
  return name;
}

}  // namespace

void halt_if_ending() {
  while (ending) pause();
}

Warden::Warden(Scratch scratch)
    : note_(checked(memfd_create("skerry-child", MFD_CLOEXEC), "cannot make a memory file")) {
  // A launcher may leave SIGCHLD ignored, which would discard exit codes.
  std::signal(SIGCHLD, SIG_DFL);
  Channel lifeline = open_pipe();
  const Descriptor nowhere(checked(open("/dev/null", O_WRONLY | O_CLOEXEC), "/dev/null"));
  if (scratch == Scratch::kFolder) scratch_ = make_scratch();
  watchdog_ = spawn({{"/bin/sh", "-c", kWatchdog, "watchdog", scratch_}, clean_environment(), "/"},
                    {*lifeline.reader, *note_, *nowhere});
  lifeline_ = std::move(lifeline.writer);
  const std::lock_guard lock(wardens_mutex);
  wardens.insert(this);
}

Warden::~Warden() {
  const std::lock_guard lock(wardens_mutex);
  wardens.erase(this);
  clear_away();
  kill(watchdog_, SIGKILL);
  waitpid(watchdog_, nullptr, 0);
}

pid_t Warden::start(const Launch& launch, std::array<int, 3> streams) {
  std::unique_lock lock(wardens_mutex);
  if (ending) {
    lock.unlock();
    halt_if_ending();
  }
  note(spawn(launch, streams));
  return child_;
}

void Warden::release() {
  const std::lock_guard lock(wardens_mutex);
  note(0);
}

void Warden::clear_away() const {
  if (child_ != 0) kill_session(child_);
  std::error_code ignored;
  if (!scratch_.empty()) std::filesystem::remove_all(scratch_, ignored);
}

void Warden::note(pid_t child) {
  child_ = child;
  const std::string line = child == 0 ? "\n" : fmt::format("{}\n", child);
  // If this fails, only the watchdog's safety net is lost.
  std::ignore = pwrite(*note_, line.data(), line.size(), 0);
}

}  // namespace skerry::outside

void skerry::end_children() noexcept {
  using namespace outside;
  ending = true;
  const std::lock_guard lock(wardens_mutex);
  for (const Warden* warden : wardens) warden->clear_away();
}
