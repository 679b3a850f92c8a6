#include "problems/outside/child.hpp"

#include <fcntl.h>
#include <poll.h>
#include <sys/ioctl.h>
#include <sys/wait.h>

#include <algorithm>
#include <csignal>
#include <cstring>

#include "skerry/core/errors.hpp"
#include "skerry/core/types.hpp"

namespace skerry::outside {
namespace {

constexpr std::size_t kKeptErrors = 2000;
constexpr double kExitCheckSeconds = 0.05;  // needed only while a grandchild holds the streams
constexpr double kGraceSeconds = 0.25;      // to act on SIGTERM, or for a filter such as tee to end

void never_block(const Descriptor& end) {
  checked(fcntl(*end, F_SETFL, O_NONBLOCK), "cannot set up a pipe");
}

void read_some(Descriptor& from, std::string& text) {
  std::array<char, 65536> buffer;
  const ssize_t size = read(*from, buffer.data(), buffer.size());
  if (size > 0) {
    text.append(buffer.data(), size);
  } else if (size == 0 || (errno != EAGAIN && errno != EINTR)) {
    from.close();
  }
}

bool has_exited(pid_t pid, int flags) {
  siginfo_t info{};
  return waitid(P_PID, pid, &info, WEXITED | WNOWAIT | flags) == 0 ? info.si_pid != 0
                                                                   : errno != EINTR;
}

}  // namespace

void keep_end(std::string& text, std::size_t size) {
  if (text.size() > size) text.erase(0, text.size() - size);
}

std::string Ending::describe() const {
  return signalled ? fmt::format("was ended by signal {} ({})", code - 128, strsignal(code - 128))
                   : fmt::format("exited with code {}", code);
}

Child::Child(ProcessGuard& guard, const Launch& launch, Channel output)
    : guard_(guard), input_(open_pipe()), output_(std::move(output.reader)) {
  Channel errors = open_pipe();
  errors_ = std::move(errors.reader);
  for (const Descriptor* end : {&input_.writer, &output_, &errors_}) never_block(*end);
  pid_ = guard_.start(launch, {*input_.reader, *output.writer, *errors.writer});
}

Child::~Child() {
  if (pid_ == 0) return;
  kill_session(pid_);
  guard_.release();
  waitpid(pid_, nullptr, 0);
}

void Child::send(std::string_view text) {
  unsent_ += text;
  write_input();
}

void Child::end_input() {
  input_ended_ = true;
  write_input();
}

void Child::write_input() {
  if (!unsent_.empty()) {
    const ssize_t size = write(*input_.writer, unsent_.data(), unsent_.size());
    if (size > 0) unsent_.erase(0, size);
  }
  if (unsent_.empty() && input_ended_) input_.writer.close();
}

std::size_t Child::unread() const {
  int size = 0;
  checked(ioctl(*input_.reader, FIONREAD, &size), "cannot look into a pipe");
  return unsent_.size() + size;
}

bool Child::pump(double seconds) {
  std::array<pollfd, 3> streams{{{unsent_.empty() ? -1 : *input_.writer, POLLOUT, 0},
                                 {*output_, POLLIN, 0},
                                 {*errors_, POLLIN, 0}}};
  const auto nanoseconds = static_cast<long>(std::max(0.0, seconds) * 1e9);
  const timespec wait{nanoseconds / 1'000'000'000, nanoseconds % 1'000'000'000};
  if (ppoll(streams.data(), streams.size(), &wait, nullptr) <= 0) return false;
  if (streams[0].revents != 0) write_input();
  const std::size_t before = output_text_.size();
  if (streams[1].revents != 0) read_some(output_, output_text_);
  if (on_output) on_output(std::string_view(output_text_).substr(before));
  if (streams[2].revents != 0) read_some(errors_, errors_text_);
  keep_end(errors_text_, kKeptErrors);
  return true;
}

bool Child::exited() const { return has_exited(pid_, WNOHANG); }

bool Child::await_exit(double deadline, std::size_t kept) {
  double pause = 1e-5;  // once the streams have closed, the exit is usually a moment away
  while (!has_exited(pid_, streams_open() || deadline < kInfinity ? WNOHANG : 0)) {
    const double left = deadline - now();
    if (left <= 0.0) return false;
    if (!streams_open()) pause = std::min(2.0 * pause, kExitCheckSeconds);
    pump(std::min(left, streams_open() ? kExitCheckSeconds : pause));
    keep_end(output_text_, kept);
  }
  return true;
}

Ending Child::finish(std::size_t kept) {
  const double deadline = now() + kGraceSeconds;
  const bool stopped = !exited();
  if (stopped) kill(-pid_, SIGTERM);
  await_exit(deadline, kept);
  while (streams_open() && now() < deadline) {
    pump(deadline - now());
    keep_end(output_text_, kept);
  }
  // Searching for the session's members costs more than a short command, so it needs a reason.
  if (stopped || streams_open()) {
    kill_session(pid_);
  } else {
    kill(-pid_, SIGKILL);
  }
  guard_.release();
  int status = 0;
  while (waitpid(pid_, &status, 0) < 0 && errno == EINTR) continue;
  pid_ = 0;
  return WIFSIGNALED(status) ? Ending{128 + WTERMSIG(status), true} : Ending{WEXITSTATUS(status)};
}

}  // namespace skerry::outside
