#pragma once

#include "study/job.hpp"

namespace skerry {

struct StudyOutcome {
  StudyOptions options;  // with every default filled in
  bool islands_follow_ranks = false;
  std::vector<ActivityTimes> ranks;  // on rank 0
};

// Runs problems by dimensions by instances by algorithms by seeds, and writes the results file.
// The records stay in the job's vault.
StudyOutcome run_study(Session& session, Job& job, StudyOptions options);

// Joins the shards of one study. Refuses gaps, naming them, unless `partial` is set.
// Returns a description of the gaps, which is empty if there are none.
std::string merge_shards(const std::vector<Path>& shards, const Path& output, bool overwrite,
                         bool partial);

}  // namespace skerry
