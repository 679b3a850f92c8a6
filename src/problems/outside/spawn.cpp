#include "problems/outside/spawn.hpp"

#include <fcntl.h>
#include <spawn.h>
#include <termios.h>

#include <csignal>
#include <cstdlib>
#include <filesystem>
#include <system_error>

#include "core/text.hpp"

namespace skerry::outside {
namespace {

std::vector<char*> c_strings(const std::vector<std::string>& strings) {
  std::vector<char*> pointers;
  pointers.reserve(strings.size() + 1);
  for (const std::string& text : strings) pointers.push_back(const_cast<char*>(text.c_str()));
  pointers.push_back(nullptr);
  return pointers;
}

// SLURM's warning, SIGUSR1, is sent to every process of the job, but is meant for us alone.
// A program that unblocks it, as dash does, may still die of it; that failure is not logged.
void set_signals(posix_spawnattr_t& attributes) {
  sigset_t signals;
  sigemptyset(&signals);
  sigaddset(&signals, SIGUSR1);
  posix_spawnattr_setsigmask(&attributes, &signals);
  sigemptyset(&signals);
  for (const int signal : {SIGPIPE, SIGINT, SIGTERM, SIGXFSZ}) sigaddset(&signals, signal);
  posix_spawnattr_setsigdefault(&attributes, &signals);
}

// MPI leaves descriptors open that a child must not inherit.
[[maybe_unused]] void close_the_rest(posix_spawn_file_actions_t& actions) {
  for (const auto& entry : std::filesystem::directory_iterator("/proc/self/fd")) {
    const auto descriptor =
        static_cast<int>(parse_integer(entry.path().filename().native()).value_or(0));
    if (descriptor > STDERR_FILENO && fcntl(descriptor, F_GETFD) == 0) {
      posix_spawn_file_actions_addclose(&actions, descriptor);
    }
  }
}

}  // namespace

int checked(int result, const char* action) {
  if (result < 0) throw std::system_error(errno, std::generic_category(), action);
  return result;
}

Channel open_pipe() {
  std::array<int, 2> ends{};
  checked(pipe2(ends.data(), O_CLOEXEC), "cannot open a pipe");
  return {Descriptor(ends[0]), Descriptor(ends[1])};
}

Channel open_terminal() {
  constexpr int kFlags = O_RDWR | O_NOCTTY | O_CLOEXEC;
  Descriptor reader(posix_openpt(kFlags));
  std::array<char, 64> name{};
  if (!reader || unlockpt(*reader) != 0 || ptsname_r(*reader, name.data(), name.size()) != 0) {
    return open_pipe();
  }
  Descriptor writer(open(name.data(), kFlags));
  termios mode{};
  if (!writer || tcgetattr(*writer, &mode) != 0) return open_pipe();
  cfmakeraw(&mode);
  checked(tcsetattr(*writer, TCSANOW, &mode), "cannot set up a terminal");
  return {std::move(reader), std::move(writer)};
}

pid_t spawn(const Launch& launch, std::array<int, 3> streams) {
  std::vector<char*> words = c_strings(launch.words);
  const std::vector<char*> environment = c_strings(launch.environment);

  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  for (int i = 0; i < 3; ++i) posix_spawn_file_actions_adddup2(&actions, streams[i], i);
#if __GLIBC_PREREQ(2, 34)
  posix_spawn_file_actions_addclosefrom_np(&actions, 3);
  posix_spawn_file_actions_addchdir_np(&actions, launch.folder.c_str());
#else  // as on the many clusters that run RHEL 8
  close_the_rest(actions);
  const std::vector<std::string> in_folder{"/usr/bin/env", "-C", launch.folder};
  const std::vector<char*> prefix = c_strings(in_folder);
  words.insert(words.begin(), prefix.begin(), prefix.end() - 1);
#endif

  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  set_signals(attributes);
  posix_spawnattr_setflags(&attributes,
                           POSIX_SPAWN_SETSID | POSIX_SPAWN_SETSIGMASK | POSIX_SPAWN_SETSIGDEF);

  pid_t pid = 0;
  const int error =
      posix_spawn(&pid, words[0], &actions, &attributes, words.data(), environment.data());
  posix_spawnattr_destroy(&attributes);
  posix_spawn_file_actions_destroy(&actions);
  if (error != 0) {
    throw std::system_error(error, std::generic_category(), "cannot start " + launch.words[0]);
  }
  return pid;
}

std::vector<pid_t> session_members(pid_t leader) {
  std::vector<pid_t> members;
  std::error_code error;
  for (std::filesystem::directory_iterator entry("/proc", error);
       entry != std::filesystem::directory_iterator(); entry.increment(error)) {
    const auto pid = parse_integer(entry->path().filename().native());
    if (pid && getsid(static_cast<pid_t>(*pid)) == leader) members.push_back(*pid);
  }
  return members;
}

void kill_session(pid_t leader) {
  kill(-leader, SIGKILL);
  for (const pid_t pid : session_members(leader)) {
    kill(-pid, SIGKILL);  // its whole group at one stroke, if it leads one
    kill(pid, SIGKILL);
  }
}

}  // namespace skerry::outside
