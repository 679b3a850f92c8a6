#pragma once

#include "runtime/runtime.hpp"

namespace skerry {

// A plugin runs inside this process, and may crash or end it. For the thread that calls the
// objective: either then gives a message and a status other than 0.
void catch_objective_exits(Runtime& runtime);

// Our own way out, which is not taken for the objective's.
[[noreturn]] void end_process(int status);

}  // namespace skerry
