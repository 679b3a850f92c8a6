#pragma once

#include "cli/json.hpp"
#include "skerry/islands/record.hpp"
#include "skerry/options.hpp"

// What the models of a model: problem say of a run's best point.
namespace skerry {

// The summary's rows for the settings, the predictions and the gain, with no more digits than mean
// something. None for other problems, and if the model files are gone or have changed.
std::vector<std::vector<std::string>> set_point_rows(const ProblemOptions& options,
                                                     const RunRecord& run);

// The run's `predicted` and `gain`.
void add_set_points(const ProblemOptions& options, const RunRecord& run, Json& json);

}  // namespace skerry
