#pragma once

#include "problems/outside.hpp"
#include "skerry/options.hpp"

namespace skerry {

// The [[response]] tables, for the problem of this name. Refuses any that make no sense.
std::vector<ResponseSource> read_responses(const ProblemOptions& options,
                                           const std::string& problem);

}  // namespace skerry
