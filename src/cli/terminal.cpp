#include "cli/terminal.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <algorithm>
#include <cmath>
#include <cstdio>
#include <cstring>
#include <utility>

#include "cli/format.hpp"
#include "skerry/core/errors.hpp"

namespace skerry {
namespace {

constexpr double kFirstRedraw = 0.4;
constexpr double kFirstLogLine = 5.0;
constexpr double kLongestSilence = 300.0;

void write_error(const std::string& text) { std::fwrite(text.data(), 1, text.size(), stderr); }

}  // namespace

std::string describe_progress(const Journal& journal) {
  const Index total = journal.study().runs;
  const std::vector<RunProgress> open = journal.progress();
  if (total == 0) return counted(journal.finished_runs(), "run") + " done";
  if (total > 1 || open.empty()) {
    return fmt::format("{} of {} done", grouped(journal.finished_runs()), counted(total, "run"));
  }
  const RunProgress& run = open[0];
  const std::string best = std::isnan(run.best) ? "none yet" : fmt::format("{:.6g}", run.best);
  return fmt::format("{}, best {}{}", counted(run.evaluations, "evaluation"), best,
                     run.violation > 0.0 ? " (infeasible)" : "");
}

// Under mpirun, standard output always looks like a terminal, but standard error never does.
Terminal::Terminal()
    : interactive_(isatty(STDERR_FILENO) != 0),
      next_line_(start_ + (interactive_ ? kFirstRedraw : kFirstLogLine)) {}

void Terminal::reserve_output() {
  const std::lock_guard lock(mutex_);
  std::FILE* copy = fdopen(fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, 3), "w");
  if (copy != nullptr && dup2(STDERR_FILENO, STDOUT_FILENO) >= 0) out_ = copy;
}

void Terminal::print(std::string_view text) {
  const std::lock_guard lock(mutex_);
  clear_line();
  std::fwrite(text.data(), 1, text.size(), out_);
}

void Terminal::flush() {
  if (std::fflush(out_) != 0 || std::ferror(out_) != 0) {
    fail("cannot write to standard output: {}", std::strerror(errno));
  }
}

void Terminal::progress(const Journal& journal) {
  const std::lock_guard lock(mutex_);
  const Mark mark{now(), journal.share_done()};
  if (!first_mark_ && mark.share > 0.0) first_mark_ = mark;  // a resumed job starts part of the way
  if (quiet_ || mark.time < next_line_) return;

  // A slow objective that is set up wrongly would otherwise fail for hours with no word of why.
  if (!journal.first_failure().empty() && !std::exchange(failure_shown_, true)) {
    clear_line();
    write_error("the first evaluation failed: " + printable(journal.first_failure()) + '\n');
  }

  std::string line = describe_progress(journal);
  if (first_mark_ && mark.share > first_mark_->share) {
    const double pace = (mark.time - first_mark_->time) / (mark.share - first_mark_->share);
    line += fmt::format(", {:.0f}%, {} left", std::floor(100 * mark.share),
                        duration(std::ceil(pace * std::max(0.0, 1.0 - mark.share))));
  }
  if (interactive_) {
    write_error("\r\033[K" + line);
    line_shown_ = true;
  } else {
    write_error(fmt::format("[{}] {}\n", duration(std::round(mark.time - start_)), line));
    next_line_ = mark.time + std::min(mark.time - start_, kLongestSilence);
  }
}

void Terminal::note(const std::string& message) {
  const std::lock_guard lock(mutex_);
  clear_line();
  std::fflush(out_);
  write_error("skerry: " + printable(message) + '\n');
}

void Terminal::cut_short(const Journal& journal) {
  if (const auto print = std::exchange(print_so_far, nullptr)) print(journal);
}

void Terminal::ended(const Ending& ending) {
  std::fflush(out_);
  if (ending.status != Ending::Status::kStopped) {
    if (!ending.message.empty()) note(ending.message);
    if (!ending.saved_as.empty()) note("the work so far is kept; add --resume to continue");
  } else if (!ending.saved_as.empty()) {
    note("stopped early by a signal; to continue, repeat the command with --resume --output " +
         shell_word(ending.saved_as));
  } else if (ending.claimed_output) {
    note("stopped by a signal before any work");
  }
}

void Terminal::clear_line() {
  if (std::exchange(line_shown_, false)) write_error("\r\033[K");
}

}  // namespace skerry
