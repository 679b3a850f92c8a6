#pragma once

#include "skerry/problems/outside.hpp"
#include "spawn.hpp"

namespace skerry {

// A worker that exits with `refusal_code` before its first answer refuses the run, for the reason
// that ends its standard error.
Opener worker_opener(const Launch& launch, ProgramLimits limits, std::optional<int> refusal_code);

}  // namespace skerry
