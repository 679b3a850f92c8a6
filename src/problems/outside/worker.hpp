#pragma once

#include "problems/outside.hpp"
#include "problems/outside/worker_process.hpp"

namespace skerry::outside {

Opener launch_opener(const Launch& launch, Protocol protocol, const ProgramOptions& options);

}  // namespace skerry::outside
