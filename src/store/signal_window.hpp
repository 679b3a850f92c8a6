#pragma once

#include <deque>

#include "store/journal.hpp"

namespace skerry {

// A scheduler signals a job's processes in any order, so a program may die, or stop early and
// print a wrong answer, a moment before we hear of it. This keeps track of the journal's entries
// that such a signal could still discredit.
class SignalWindow {
 public:
  // With 0 seconds, every entry is settled at once.
  explicit SignalWindow(double seconds = 0.0) : seconds_(seconds) {}
  bool exists() const { return seconds_ > 0.0; }

  // After a program has `crashed`, entries wait in memory until the window has passed: the signal
  // may be SIGKILL, which leaves no chance to take them back.
  void add(Journal& journal, std::string_view entries, bool crashed, double time);
  void release(Journal& journal, double time);

  // Whether a signal now would take back a crash or a new best point, which a job must not end on.
  bool in_doubt(double time) const {
    return time < std::max(crash_doubted_until_, best_doubted_until_);
  }

  // The length of the journal without the entries that a signal at this time discredits.
  Index settled_length(const Journal& journal, double time);
  // The entries after that length have moved, in a copy of the journal.
  void shift(Index bytes);

 private:
  struct Held {
    double arrived;
    double due;
    Bytes entries;
  };

  struct Mark {
    double time;
    Index length;  // of the journal before the entries that arrived from then on
  };

  void write(Journal& journal, std::string_view entries, double arrived);

  double seconds_;
  double crash_doubted_until_ = -kInfinity;
  double best_doubted_until_ = -kInfinity;
  std::deque<Held> held_;
  std::deque<Mark> marks_;
};

}  // namespace skerry
