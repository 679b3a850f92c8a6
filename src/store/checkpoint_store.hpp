#pragma once

#include <functional>
#include <optional>

#include "store/signal_window.hpp"
#include "store/sources.hpp"

namespace skerry {

struct Destination {
  Path output = {};
  bool resume = false;
  bool overwrite = false;
  // Whether checkpoints also go to the output, as a results file. If not, only to the journal.
  bool holds_results = true;
  bool names_itself = false;  // at its first checkpoint, if it has no output
};

// A job's claim on its output and on the journal beside it. A sound journal holds all that the
// output does and more, so it is the one that a resume reads.
class CheckpointStore {
 public:
  // Refuses an output that cannot be written, would be lost, or is another live job's.
  explicit CheckpointStore(Destination destination);

  const Path& output() const { return destination_.output; }
  // The study of the job being resumed.
  const std::optional<StudyHeader>& stored_study() const { return stored_study_; }
  // Whether that job had already written its final output.
  bool finished_before() const { return finished_before_; }
  // Whether its work is dropped, since every point of it failed.
  bool starts_afresh() const { return stored_study_ && !stored_journal_ && !stored_results_; }
  bool found_damage() const { return stored_journal_ && stored_journal_->damaged(); }

  // Has begin() reopen the runs that a limit ended, for a job whose limits are now larger.
  void extend() {
    extended_ = true;
    finished_before_ = false;
  }
  // Starts the job or continues the stored one. Nothing on the disk is changed before this.
  void begin(StudyHeader study, Sources sources = {}, SignalWindow window = SignalWindow());
  bool begun() const { return journal_.has_value(); }
  bool at_work() const { return begun() && !finished_; }
  const Journal& journal() const { return *journal_; }
  // Since the job began, counting earlier launches up to their last checkpoints.
  double seconds() const { return now() - origin_; }

  // As SignalWindow's.
  void add(std::string_view entries, bool crashed, double time);
  void release(double time) { window_.release(*journal_, time); }
  const SignalWindow& window() const { return window_; }
  // Takes back what a signal at this time discredits.
  void retract(double time);

  void checkpoint();
  // The last checkpoint of a job that is stopping. If it is in the output, the journal goes.
  void suspend();

  // Has the final output written, if the job has a name, and then removes the journal.
  using Write = std::function<void(const Path& output, bool may_replace)>;
  void finish(const Write& write);
  bool finished() const { return finished_; }

  // After a failure: removes the journal unless it holds work.
  void abandon();

 private:
  void claim();
  void find_stored_job();
  void find_checkpoint_for_repair();
  void note_written_sources();
  void replace_journal(const std::function<Journal(SharedFile)>& fill);
  void compact_journal();
  void remove_journal();

  Destination destination_;
  Path journal_path_;
  SharedFile
      claim_;  // the journal's only descriptor: on an SMB share, the lock shuts out any other
  std::optional<StudyHeader> stored_study_;
  std::optional<Journal> stored_journal_;
  std::optional<ResultsReader> stored_results_;
  std::optional<Journal> journal_;
  Sources sources_;
  double sources_checked_ = -kInfinity;
  SignalWindow window_;
  double origin_ = 0.0;
  bool may_replace_;
  bool finished_before_ = false;
  bool extended_ = false;
  bool finished_ = false;
};

}  // namespace skerry
