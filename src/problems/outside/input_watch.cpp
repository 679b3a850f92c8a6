#include "problems/outside/input_watch.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/syscall.h>

#include <cstdio>
#include <fstream>

namespace skerry::outside {
namespace {

namespace fs = std::filesystem;

// What a blocked thread asked of the system. A running thread has no call.
struct Call {
  long number = -1;
  std::array<unsigned long, 4> arguments{};

  bool reads() const { return number == SYS_read || number == SYS_readv; }
};

Descriptor open_calls(const fs::path& thread) {
  return Descriptor(open((thread / "syscall").c_str(), O_RDONLY | O_CLOEXEC));
}

std::string current_call(const Descriptor& calls) {
  std::array<char, 256> text;
  const ssize_t size = pread(*calls, text.data(), text.size(), 0);
  return {text.data(), static_cast<std::size_t>(std::max<ssize_t>(size, 0))};
}

Call parse_call(const std::string& text) {
  Call call;
  auto& [a, b, c, d] = call.arguments;
  return std::sscanf(text.c_str(), "%ld %lx %lx %lx %lx", &call.number, &a, &b, &c, &d) == 5
             ? call
             : Call{};
}

// "pipe:[inode]", for a pipe.
std::string file_behind(const fs::path& thread, unsigned long descriptor) {
  std::error_code ignored;
  return fs::read_symlink(thread / "fd" / std::to_string(descriptor), ignored);
}

bool waits_for_its_own(const fs::path& thread) {
  const Call call = parse_call(current_call(open_calls(thread)));
  if (call.reads()) return file_behind(thread, call.arguments[0]).starts_with("pipe:");
  const bool untimed_lock = call.number == SYS_futex && call.arguments[3] == 0;
  return untimed_lock || call.number == SYS_wait4 || call.number == SYS_waitid;
}

}  // namespace

bool InputWatch::waiting() {
  if (reader_) {
    const std::string call = current_call(reader_);
    if (!call.empty()) return call.starts_with(reading_call_) && child_.unread() == 0;
    reader_.close();  // the thread has ended
  }
  if (child_.unread() > 0) return false;
  find_reader();
  return knows_reader();
}

bool InputWatch::stuck() {
  if (!waiting()) return false;
  // Threads are looked at one by one, so work could slip between them. Not if none ran meanwhile.
  const std::string state = idle_state();
  return !state.empty() && state == idle_state();
}

std::vector<fs::path> InputWatch::threads() const {
  std::vector<fs::path> paths;
  for (const pid_t pid : session_members(child_.pid())) {
    std::error_code error;
    fs::directory_iterator thread(fmt::format("/proc/{}/task", pid), error);
    for (; thread != fs::directory_iterator(); thread.increment(error)) paths.push_back(*thread);
  }
  return paths;
}

void InputWatch::find_reader() {
  const std::string our_pipe = file_behind("/proc/self", child_.input_pipe());
  for (const fs::path& thread : threads()) {
    Descriptor calls = open_calls(thread);
    const Call call = parse_call(current_call(calls));
    if (call.reads() && file_behind(thread, call.arguments[0]) == our_pipe) {
      reader_ = std::move(calls);
      reading_call_ = fmt::format("{} {:#x} ", call.number, call.arguments[0]);
      return;
    }
  }
}

std::string InputWatch::idle_state() const {
  std::string state;
  for (const fs::path& thread : threads()) {
    if (!waits_for_its_own(thread)) return {};
    state += thread;
    std::ifstream status(thread / "status");
    for (std::string line; std::getline(status, line);) {
      if (line.find("ctxt_switches") != std::string::npos) state += line;
    }
  }
  return state;
}

}  // namespace skerry::outside
