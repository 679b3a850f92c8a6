#pragma once

namespace skerry {

// Says that this process is about to end on a signal, which may have reached its children too.
// From now on an objective that would start a program or report its failure blocks for good
// instead. Safe in a signal handler.
void expect_end() noexcept;

// As expect_end(); then kills every worker and command, with whatever they started, and removes
// their scratch folders. For any thread that is about to _exit.
void end_children() noexcept;

}  // namespace skerry
