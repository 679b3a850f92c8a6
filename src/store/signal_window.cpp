#include "store/signal_window.hpp"

namespace skerry {
namespace {

constexpr double kBetweenMarks = 0.01;

}  // namespace

void SignalWindow::add(Journal& journal, std::string_view entries, bool crashed, double time) {
  if (entries.empty()) return;
  if (!exists()) return journal.add(entries);
  release(journal, time);
  if (crashed) crash_doubted_until_ = time + seconds_;
  if (time < crash_doubted_until_) {
    return held_.push_back({time, crash_doubted_until_, Bytes(entries)});
  }
  write(journal, entries, time);
}

void SignalWindow::release(Journal& journal, double time) {
  for (; !held_.empty() && held_.front().due <= time; held_.pop_front()) {
    write(journal, held_.front().entries, held_.front().arrived);
  }
}

void SignalWindow::write(Journal& journal, std::string_view entries, double arrived) {
  if (marks_.empty() || arrived > marks_.back().time + kBetweenMarks) {
    settled_length(journal, arrived);  // forgets the old marks
    marks_.push_back({arrived, journal.length()});
  }
  const Index before = journal.slow_improvements();
  journal.add(entries);
  if (journal.slow_improvements() > before) best_doubted_until_ = arrived + seconds_;
}

Index SignalWindow::settled_length(const Journal& journal, double time) {
  while (!marks_.empty() && marks_.front().time + kBetweenMarks < time - seconds_) {
    marks_.pop_front();
  }
  return marks_.empty() ? journal.length() : marks_.front().length;
}

void SignalWindow::shift(Index bytes) {
  for (Mark& mark : marks_) mark.length += bytes;
}

}  // namespace skerry
