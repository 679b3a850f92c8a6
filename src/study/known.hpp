#pragma once

#include "core/known_points.hpp"
#include "skerry/options.hpp"
#include "store/sources.hpp"

namespace skerry {

// The evaluations of this problem in the files that the options name: tables and results files.
// Points that the problem does not allow are left out, with a note.
std::shared_ptr<const KnownPoints> read_known(const ProblemOptions& options,
                                              const Problem& problem);

// Refuses a results file that was made before one of the objective's files was edited.
void refuse_outdated_known(const ProblemOptions& options, const std::vector<SourceFile>& sources);

}  // namespace skerry
