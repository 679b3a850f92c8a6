#pragma once

#include <map>
#include <optional>
#include <vector>

#include "skerry/core/score.hpp"
#include "store/entry.hpp"
#include "store/results.hpp"

namespace skerry {

// How far an unfinished run has come.
struct RunProgress {
  Index evaluations = 0;
  double best = kNaN;
  double violation = kNaN;
  double share = 0.0;  // of the limit that will end it
  double budget = kInfinity;
};

// Where an entry lies in the journal.
struct Extent {
  Index offset = 0;
  Index length = 0;
};

// The index of one unfinished run: its latest snapshot, and what was journalled after that.
class OpenRun {
 public:
  // Returns whether the entry holds a new best point from a slow program.
  bool take(const Entry& entry, Extent extent);

  // Whether it has saved state or evaluations.
  bool begun() const { return !states_.empty() || !since_.empty(); }
  bool has_work() const { return !states_.empty() || evaluations_since_ > 0; }
  RunProgress progress() const;

  // Of length 0 if there is none.
  Extent snapshot() const { return snapshot_; }
  // Adds what was journalled since to the snapshot's record.
  void bring_up_to_date(RunRecord& record) const;
  // Adds what only the log knows: a program's calls, and a best point that a run which was resumed
  // by another build or processor, and so took another path, may have missed.
  void complete(RunRecord& record) const;

  // The entries that it needs in order to continue, in an order that gives the same index when
  // they are taken again. The logs of outside programs are kept elsewhere.
  std::vector<Extent> entries() const;
  std::vector<Extent> entries_of(Index island) const;

 private:
  // Evaluations, a reading of the clock, or asks and tells, that the snapshot does not cover.
  struct Sequel {
    Entry::Kind kind;
    Extent extent;
    Index reach;  // the island's count of evaluations after it, or the reading's generation
    Index evaluations = 0;
    Index failures = 0;
  };

  void take_snapshot(const RunRecord& record, Extent extent);
  bool take_evaluations(const Entry& entry, Extent extent);
  void follow(Index island, Sequel sequel);
  bool covered(Index island, const Sequel& sequel) const;
  bool logged_beats(double best, double violation) const;

  std::map<Index, Extent> states_;
  std::map<Index, Extent> next_states_;  // written, but with no snapshot after them yet
  Extent snapshot_;
  std::map<Index, TraceRow> saved_at_;  // each island's last row in the snapshot
  Index saved_evaluations_ = 0;
  Index saved_failures_ = 0;
  bool maximize_ = false;

  std::multimap<Index, Sequel> since_;
  Index evaluations_since_ = 0;
  Index failures_since_ = 0;
  double seconds_ = 0.0;  // the latest reading of the clock
  Index calls_ = 0;
  Index slow_calls_ = 0;
  std::optional<LoggedEvaluation> best_logged_;
  RunProgress reported_;
};

}  // namespace skerry
