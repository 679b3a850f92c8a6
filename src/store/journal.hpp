#pragma once

#include <map>
#include <vector>

#include "store/open_run.hpp"

namespace skerry {

// Everything that a job has achieved, in an append-only journal, with an index in memory. A kill
// can only cut the last entry short, and that one is then ignored.
class Journal {
 public:
  // A new job, in an empty file.
  Journal(const StudyHeader& study, SharedFile file);
  // The job in the first `length` bytes of this file, or nothing if they do not say what it is.
  static std::optional<Journal> read(SharedFile file, Index length = kUnlimited);
  // The job, running or killed, whose journal lies beside this output. It is ahead of the output.
  static std::optional<Journal> beside(const Path& output);
  // If so, it has the entries before the damage, and of those after it the ones that stand alone.
  bool damaged() const { return damaged_; }

  // Appends encoded entries.
  void add(std::string_view entries);
  // Appends the runs of a results file or another journal, none of which may be here already.
  void import(ResultsReader& results);
  void import(const Journal& other);
  // Appends the finished runs and the evaluations that only the other has.
  void supplement(const Journal& other);
  void sync() { file_->sync(); }

  // The same job in another, empty file, with only the entries that still matter.
  Journal copy_to(SharedFile file, const StudyHeader& study) const;
  // As above, but the runs that a limit ended are unfinished again.
  Journal reopened_in(SharedFile file) const;
  bool mostly_outdated() const;

  // The job as it stood at an earlier length, and what has come since.
  Index length() const { return end_; }
  Journal up_to(Index length) const { return read(file_, length).value(); }
  Bytes entries_after(Index length) const { return bytes_at({length, end_ - length}); }
  // Takes back all that has been found since.
  void cut_to(Index length);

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
  double share_done() const;
  // How often a slow program has bettered its run's best point.
  Index slow_improvements() const { return slow_improvements_; }

  // The record of a finished run.
  Bytes record(Index run) const;
  // The entries that an island needs in order to continue: its state, if any, and its evaluations.
  Bytes island_entries(Index run, Index island) const;

  // An outside program's log, by island and number.
  std::vector<LoggedEvaluation> evaluations(Index run) const;

  // Finished and unfinished runs, in study order.
  void for_each_run(bool with_evaluations, const std::function<void(StoredRun&)>& visit) const;
  // Writes the results file; with unfinished runs, it is also a checkpoint.
  void publish(const Path& path, const std::vector<ActivityTimes>& ranks, bool may_replace) const;

 private:
  Journal() = default;
  // Takes note of the entry at the journal's end.
  void index(const Entry& entry);
  void append(std::string_view entries);
  Bytes bytes_at(Extent extent) const { return file_->read(extent.offset, extent.length); }

  SharedFile file_;
  bool damaged_ = false;
  Index end_ = 0;
  Index kept_bytes_ = 0;  // of finished runs and logs

  StudyHeader study_;
  std::vector<Extent> finished_;
  Index finished_count_ = 0;
  std::map<Index, OpenRun> open_;
  std::multimap<std::pair<Index, Index>, Extent> logs_;  // by run and island
  std::map<std::pair<Index, Index>, Extent> final_states_;
  std::string first_failure_;
  double seconds_ = 0.0;
  Index slow_improvements_ = 0;
};

}  // namespace skerry
