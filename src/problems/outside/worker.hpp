#pragma once

#include "skerry/problems/outside.hpp"
#include "spawn.hpp"

namespace skerry::outside {

// A worker that exits with `refusal_code` before its first answer refuses the run, for the reason
// that ends its standard error.
Opener launch_opener(const Launch& launch, ProgramLimits limits, std::optional<int> refusal_code);

}  // namespace skerry::outside
