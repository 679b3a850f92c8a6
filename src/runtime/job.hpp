#pragma once

#include "runtime/runtime.hpp"
#include "skerry/options.hpp"

namespace skerry {

// What a job needs to know of itself before any run.
struct JobOutline {
  std::string record = {};  // its options, as TOML
  Index runs = 0;           // for the progress line
  Index study_runs = 0;     // in the whole study, of which it may be a shard
  std::vector<SourceFile> sources = {};
  bool has_programs = false;
};

// Runs plans over all ranks, with checkpoints. Every rank makes the same calls in the same order.
// A resumed job makes them again, and those that had finished return at once.
class Job {
 public:
  // A fit's output holds no results, so only finish() writes it, and its journal is the checkpoint.
  enum class Kind { kStudy, kFit };

  // Claims the output. With none, a job that `names_itself` does so at its first checkpoint.
  Job(Runtime& runtime, const OutputOptions& output, Kind kind, bool names_itself);

  Runtime& runtime() { return runtime_; }

  // The options of the job being resumed, as TOML; empty if there is none.
  const std::string& stored_record() const { return stored_.record; }
  // Whether that job had already written its final output.
  bool finished_before() const { return stored_.finished; }
  // Whether it only ever failed, and so is begun again.
  bool starts_afresh() const { return stored_.afresh; }

  // Its limits are now larger, so the runs that the old ones ended go on.
  void extend();

  // Comes before any run. Refuses an objective that was edited since the job being resumed.
  void begin(const JobOutline& outline);

  void run(const Runs& runs);
  // Numbers the plans on from the last such call, and gives every rank their records.
  std::vector<RunRecord> run(const std::vector<RunPlan>& plans);

  // Deals task(0) .. task(count - 1) to the ranks as they come free, and gives every rank all their
  // results. Tasks are numbered and journalled like runs, but only once they have finished.
  std::vector<Bytes> map(Index count, const std::function<Bytes(Index)>& task);

  // Closes the objectives and returns, on rank 0, where each rank's time has gone.
  std::vector<ActivityTimes> wind_down();

  // Rank 0 calls `use` with the store, which nothing else touches meanwhile.
  void with_store(const std::function<void(CheckpointStore&)>& use);

 private:
  struct Stored {
    std::string record;
    bool finished = false;
    bool afresh = false;

    void fields(Archive& archive) { archive.unnamed(record, finished, afresh); }
  };

  void schedule(const Runs& runs, Mailbox& replies,
                const std::function<void(const Placement&)>& work);
  std::vector<Bytes> results(Index first, Index count);

  Runtime& runtime_;
  OutputOptions output_;
  Stored stored_;
  Index next_run_ = 0;
};

}  // namespace skerry
