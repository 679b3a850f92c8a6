#pragma once

#include <map>
#include <vector>

#include "store/open_run.hpp"

namespace skerry {

// Everything that a job has achieved, in an append-only journal, with an index in memory. A kill
// can only cut the last entry short, and that one is then ignored.
class Ledger {
 public:
  // A new job, in an empty file.
  Ledger(const StudyHeader& study, File journal);
  // The job in this journal, or nothing if it has not even its first entry.
  static std::optional<Ledger> from_journal(File journal);
  // The job, running or killed, whose journal lies beside this output. It is ahead of the output.
  static std::optional<Ledger> beside(const Path& output);

  // Appends encoded entries.
  void add(std::string_view entries);
  // Appends the runs of a results file, none of which may be here already.
  void import(ResultsReader& results);
  void import(const Ledger& other);

  // The same job in another, empty file, with only the entries that still matter.
  Ledger copy_to(File journal) const;
  bool mostly_outdated() const;
  File& journal() { return journal_; }

  const StudyHeader& study() const { return study_; }
  Index finished_runs() const { return finished_count_; }
  bool finished(Index run) const {
    return run < std::ssize(finished_) && finished_[run].length > 0;
  }
  // Whether an unfinished run has saved state or evaluations.
  bool begun(Index run) const;
  bool has_work() const;
  const std::string& first_failure() const { return first_failure_; }
  // That the job had run for, over all its launches, at its last checkpoint.
  double seconds() const { return seconds_; }
  std::vector<RunProgress> progress() const;

  // The record of a finished run.
  Bytes record(Index run) const;
  // The entries that an island needs in order to continue: its state, if any, and its evaluations.
  Bytes island_entries(Index run, Index island) const;

  // Finished and unfinished runs, in study order.
  void for_each_run(bool with_evaluations, const std::function<void(StoredRun&)>& visit) const;
  // Writes the results file; with unfinished runs, it is also a checkpoint.
  void publish(const Path& path, const std::vector<ActivityTimes>& ranks, bool may_replace) const;

 private:
  Ledger() = default;
  // Takes note of the entry at the journal's end.
  void index(const Entry& entry);
  Bytes with_logged_best(const Entry& finished) const;
  Bytes read(Extent extent) const { return journal_.read(extent.offset, extent.length); }
  std::vector<LoggedEvaluation> evaluations(Index run) const;

  File journal_;
  Index end_ = 0;
  Index kept_bytes_ = 0;  // of finished runs and logs

  StudyHeader study_;
  std::vector<Extent> finished_;
  Index finished_count_ = 0;
  std::map<Index, OpenRun> open_;
  std::multimap<std::pair<Index, Index>, Extent> logs_;  // by run and island
  std::string first_failure_;
  double seconds_ = 0.0;
};

}  // namespace skerry
