#pragma once

#include "conversation.hpp"
#include "skerry/problems/outside.hpp"

namespace skerry::outside {

Opener launch_opener(const Launch& launch, Dialect dialect, ProgramLimits limits);

}  // namespace skerry::outside
