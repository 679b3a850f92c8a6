#pragma once

#include "study/grid.hpp"

namespace skerry {

// Problems by dimensions by instances by algorithms by seeds, as one job on all ranks.
class Study {
 public:
  // Settles every default, refuses whatever is wrong, and begins the job or continues it.
  Study(Job& job, StudyOptions options);
  Study(const Study&) = delete;
  Study& operator=(const Study&) = delete;

  const StudyOptions& options() const { return options_; }
  bool has_programs() const { return runs_.costliest == Problem::Kind::kProgram; }
  // Whether the count of islands is the ranks', and so needs saying to repeat the run.
  bool islands_follow_ranks() const { return islands_follow_ranks_; }
  RunPlan first_plan() { return grid_.plan(0); }

  // Writes the results file, and returns on rank 0 where each rank's time went. The records stay in
  // the job's store.
  std::vector<ActivityTimes> run();

 private:
  void choose_schedule();
  void arrange_islands();
  void raise_limits();
  void refuse_changes();
  void check_keep();

  Job& job_;
  std::optional<StudyOptions> stored_;
  std::optional<Index> given_parallel_;
  StudyOptions options_;
  Grid grid_;
  Runs runs_;
  bool islands_follow_ranks_ = false;
};

}  // namespace skerry
