#pragma once

#include <functional>

#include "cli/terminal.hpp"
#include "runtime/runtime.hpp"

namespace skerry {

// Everything that owning the process means: signals, MPI's start and end, and the exit status. Runs
// the command on every rank, or if it does not use them on this task alone, and never returns.
[[noreturn]] void run_process(Terminal& terminal, bool uses_ranks,
                              const std::function<void(Runtime&)>& command);

// Advice if the launcher has tied this rank, and so its programs, to one core. Otherwise empty.
std::string advise_on_binding();

}  // namespace skerry
