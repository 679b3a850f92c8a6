#pragma once

#include <functional>
#include <memory>
#include <vector>

#include "skerry/islands/plan.hpp"
#include "skerry/options.hpp"
#include "study/session.hpp"

namespace skerry {

class Station;

// The runs numbered first, first + stride, ...
struct RunNumbers {
  Index first = 0;
  Index stride = 1;
  Index count = 0;
};

struct Runs {
  RunNumbers numbers;
  Index least_islands = 1;  // over these runs
  // Runs with one Problem object share its open objective.
  std::function<RunPlan(Index run)> plan;
};

// Runs plans over all ranks, with checkpoints. Every rank makes the same calls in the same order.
// A resumed job makes them again, and those that had finished return at once.
class Job {
 public:
  // Claims the output. Unless it `holds_results`, only finish() writes it, and the journal beside
  // it is the checkpoint.
  Job(Session& session, const OutputOptions& output, bool holds_results);
  ~Job();

  // The settings of the job being resumed, as TOML; empty if there is none.
  const std::string& stored_study() const { return stored_study_; }
  // Whether the job being resumed had already written its final output.
  bool finished_before() const { return finished_before_; }

  // Gives those settings, for a finished output that holds no results.
  void expect_study(std::string toml) { stored_study_ = std::move(toml); }

  // Opens an objective now, so that one which cannot be opened is refused before any work.
  void open(const std::shared_ptr<const Problem>& problem);

  // Comes before any run.
  // `runs` is for the progress line, and may be 0 if it is not known.
  void begin(const std::string& record, Index runs, Index study_runs);

  void run(const Runs& runs);
  // Numbers the plans on from the last such call, and gives every rank their records.
  std::vector<RunRecord> run(const std::vector<RunPlan>& plans);

  // Deals task(0) .. task(count - 1) to the ranks as they come free, and gives every rank all their
  // results. Tasks are numbered and journalled like runs, but only once they have finished.
  std::vector<Bytes> map(Index count, const std::function<Bytes(Index)>& task);

  // Closes the objectives and returns, on rank 0, where each rank's time has gone.
  std::vector<ActivityTimes> wind_down();

  // Rank 0 calls write(output, may_replace), if the job has an output, and removes the journal.
  void finish(const Vault::Write& write);

  // Rank 0 calls `use` with the vault, which nothing else touches meanwhile.
  void with_vault(const std::function<void(Vault&)>& use);

 private:
  Session& session_;
  std::unique_ptr<Station> station_;
  std::string stored_study_;
  std::string output_;
  bool finished_before_ = false;
  Index next_run_ = 0;
};

}  // namespace skerry
