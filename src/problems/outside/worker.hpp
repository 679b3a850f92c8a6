#pragma once

#include "problems/outside.hpp"
#include "problems/outside/conversation.hpp"

namespace skerry::outside {

Opener launch_opener(const Launch& launch, Dialect dialect, ProgramLimits limits);

}  // namespace skerry::outside
