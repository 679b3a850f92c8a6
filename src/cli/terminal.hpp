#pragma once

#include <cstdio>
#include <functional>
#include <mutex>
#include <optional>
#include <string_view>

#include "runtime/observer.hpp"

namespace skerry {

// Results on standard output; progress and messages on standard error. On a terminal the progress
// line is redrawn in place, and in a log it is an occasional plain line.
class Terminal final : public Observer {
 public:
  Terminal();

  // Keeps standard output for print(): what a plugin writes there goes to standard error.
  void reserve_output();
  void print(std::string_view text);
  // Fails if what was printed could not be written.
  void flush();

  void progress(const Journal& journal) override;
  void note(const std::string& message) override;
  void cut_short(const Journal& journal) override;
  void ended(const Ending& ending) override;

  void hide_progress() { quiet_ = true; }
  // What to print of a job that is cut short.
  std::function<void(const Journal&)> print_so_far;

 private:
  struct Mark {
    double time;
    double share;
  };

  void clear_line();

  std::mutex mutex_;
  std::FILE* out_ = stdout;
  bool interactive_;
  bool quiet_ = false;
  bool line_shown_ = false;
  bool failure_shown_ = false;
  double start_ = now();
  double next_line_;
  std::optional<Mark> first_mark_;
};

// "evaluations 1,200,000, best 3.2e-05", or "run 12 of 300".
std::string describe_progress(const Journal& journal);

}  // namespace skerry
