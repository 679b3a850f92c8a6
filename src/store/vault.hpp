#pragma once

#include <functional>
#include <optional>

#include "store/ledger.hpp"

namespace skerry {

struct Destination {
  Path output;  // if empty, the job names itself at its first checkpoint
  bool resume = false;
  bool overwrite = false;
  // Whether checkpoints also go to the output, as a results file. If not, only to the journal.
  bool holds_results = true;
};

// A job's claim on its output and on the journal beside it. While there is a journal, it holds
// all that the output does and more, so it is the one that a resume reads.
class Vault {
 public:
  // Refuses an output that cannot be written, would be lost, or is another live job's.
  explicit Vault(Destination destination);

  const Path& output() const { return destination_.output; }
  // The study of the job being resumed.
  std::optional<StudyHeader> stored_study() const;
  // Whether the job being resumed had already written its final output.
  bool finished_before() const { return finished_before_; }

  // Starts the job or continues the stored one. Nothing on the disk is changed before this.
  void begin(StudyHeader study);
  bool begun() const { return ledger_.has_value(); }
  Ledger& ledger() { return *ledger_; }
  // Since the job began, counting earlier launches up to their last checkpoints.
  double seconds() const { return now() - origin_; }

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
  void replace_journal(const std::function<Ledger(File)>& fill);
  void remove_journal();

  Destination destination_;
  File claim_;
  std::optional<Ledger> stored_journal_;
  std::optional<ResultsReader> stored_results_;
  std::optional<Ledger> ledger_;
  double origin_ = 0.0;
  bool may_replace_;
  bool finished_before_ = false;
  bool finished_ = false;
};

}  // namespace skerry
