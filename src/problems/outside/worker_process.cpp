#include "problems/outside/worker_process.hpp"

#include <algorithm>

#include "core/text.hpp"
#include "skerry/core/errors.hpp"

namespace skerry::outside {
namespace {

constexpr double kFirstPause = 2e-3;
constexpr double kLongestPause = 0.25;
constexpr double kExitSeconds = 2.0;
// How long we look for a worker to wait at its input, when it has not yet been seen to.
constexpr double kSearchSeconds = 1.0;
// Importing a large package may take far longer than a point.
constexpr double kLoadingSeconds = 300.0;
constexpr std::size_t kKeptBytes = 1 << 20;

void append_bytes(std::string& text, double number) {
  text.append(reinterpret_cast<const char*>(&number), sizeof number);
}

}  // namespace

WorkerProcess::WorkerProcess(ProcessGuard& guard, const Launch& launch, Protocol protocol,
                             const ProgramOptions& options, bool& watchable)
    : child_(guard, launch, protocol == Protocol::kLines ? open_terminal() : open_pipe()),
      protocol_(protocol),
      timeout_(options.timeout),
      watchable_(watchable),
      answer_(options.responses) {}

void WorkerProcess::await_start() {
  protocol_ == Protocol::kPython ? await_ready_line() : await_reading();
}

void WorkerProcess::await_ready_line() {
  const double deadline = now() + std::max(timeout_, kLoadingSeconds);
  while (!child_.output().ends_with("ready\n") && !child_.exited() && now() < deadline) {
    child_.pump(kFirstPause);
    keep_end(child_.output(), kKeptBytes);
  }
  child_.output().clear();
}

void WorkerProcess::await_reading() {
  const double start = now();
  while (watchable_ && !child_.exited() && now() - start < std::min(kSearchSeconds, timeout_)) {
    if (watch_.waiting()) {
      while (child_.pump(0.0) && now() - start < kSearchSeconds) child_.output().clear();
      child_.output().clear();
      return;
    }
    child_.pump(std::max(kFirstPause / 4, (now() - start) / 4));
    keep_end(child_.output(), kKeptBytes);
  }
}

void WorkerProcess::ask(PointsView points, double* outputs, Index width, std::size_t longest_line) {
  reply_.answers = 0;
  reply_.faults.clear();
  // Too late to take back: some earlier point may have been given another's answer.
  if (asked_ > 0 && protocol_ == Protocol::kLines && pump(0.0) && reply_.answers > 0) {
    fail(
        "the worker printed more lines of numbers than it was sent points, so its answers "
        "cannot be trusted; print everything but the answers to standard error");
  }
  outputs_ = outputs;
  width_ = width;
  longest_line_ = longest_line;
  reply_.faults.resize(points.size());
  reply_.last_text.clear();
  if (asked_ > 0) child_.errors().clear();

  encode(points);
  child_.send(text_);
  deadline_ = now() + timeout_;
  ++asked_;
}

void WorkerProcess::encode(PointsView points) {
  text_.clear();
  if (protocol_ == Protocol::kLines) {
    for (Index i = 0; i < points.size(); ++i) append_point(text_, points[i].coordinates());
    return;
  }
  append_bytes(text_, static_cast<double>(points.size()));
  append_bytes(text_, static_cast<double>(points.dimension()));
  for (Index i = 0; i < points.size(); ++i) {
    for (const double x : points[i].coordinates()) append_bytes(text_, x + 0.0);  // never -0
  }
}

const Reply& WorkerProcess::read_reply() {
  reply_.end = await_answers();
  if (reply_.end == Reply::End::kAnswered && watched()) await_return();
  if (reply_.end == Reply::End::kExited || input_ended()) {
    if (reply_.end == Reply::End::kAnswered) shut_down();
    // Only a clean exit vouches for a last line that has no line end.
    if (finish().code == 0) child_.output() += '\n';
    take_lines();
    if (reply_.answers >= expected()) reply_.end = Reply::End::kAnswered;
  }
  return reply_;
}

Reply::End WorkerProcess::await_answers() {
  double pause = kFirstPause;
  while (reply_.answers < expected()) {
    const Index before = reply_.answers;
    const bool heard = pump(std::min(pause, deadline_ - now()));
    if (reply_.answers > before) {
      deadline_ = now() + timeout_;
      continue;
    }
    if (child_.exited()) return Reply::End::kExited;
    if (now() >= deadline_) return Reply::End::kTimedOut;
    if (heard) continue;
    if (watched() && watch_.stuck() && !pump(0.0)) return Reply::End::kStuck;
    pause = std::min(2.0 * pause, kLongestPause);
  }
  return Reply::End::kAnswered;
}

// A stray line of numbers looks like an answer. Only the count, once the worker is back at its
// input, shows that there was one.
void WorkerProcess::await_return() {
  const double start = now();
  watchable_ = watchable_ || watch_.knows_reader();
  while (watchable_ && reply_.answers == expected() && !watch_.waiting() && !child_.exited()) {
    const double waited = now() - start;
    if (waited > timeout_) break;
    if (!pump(std::clamp(waited / 4, 1e-6, kLongestPause)) && waited > kSearchSeconds) {
      watch_.find_reader();
      watchable_ = watch_.knows_reader();
    }
  }
  const double returned = now();
  while (reply_.answers == expected() && pump(0.0) && now() - returned < kLongestPause) continue;
}

bool WorkerProcess::pump(double seconds) {
  if (!child_.pump(seconds)) return false;
  take_lines();
  return true;
}

void WorkerProcess::take_lines() {
  std::string& output = child_.output();
  std::string_view rest = output;
  const auto ends_line = [](char c) { return c == '\n' || c == '\r'; };
  for (auto end = std::ranges::find_if(rest, ends_line); end != rest.end();
       end = std::ranges::find_if(rest, ends_line)) {
    take_line({rest.begin(), end});
    rest = {end + 1, rest.end()};
  }
  keep_end(output, rest.size());
  if (output.size() > longest_line_) output = "(a very long line)";
}

void WorkerProcess::take_line(std::string_view line) {
  if (!answer_.read(line)) {
    if (!trim(line).empty()) reply_.last_text = trim(line);
    return;
  }
  const Index i = reply_.answers++;
  if (i < expected()) {
    reply_.faults[i] = answer_.deliver({outputs_ + i * width_, static_cast<std::size_t>(width_)});
  }
}

void WorkerProcess::shut_down() {
  if (ending_) return;
  child_.end_input();
  child_.await_exit(now() + kExitSeconds, longest_line_ * expected());
}

Ending WorkerProcess::finish() {
  if (!ending_) ending_ = child_.finish(longest_line_ * expected());
  return *ending_;
}

}  // namespace skerry::outside
