#pragma once

#include "runtime/job.hpp"
#include "skerry/context.hpp"

namespace skerry {

// Runs a job's code on the caller's thread, and rethrows whatever ended it. Returns false if it was
// stopped, after giving rank 0's journal to `cut_short`. A supervising thread is used only if it is
// `wanted` and MPI allows it.
bool run_embedded(const Context& context, bool thread_wanted,
                  const std::function<void(Runtime&)>& body,
                  const std::function<void(const Journal&)>& cut_short = {});

}  // namespace skerry
