#pragma once

namespace skerry {

// Kills every worker and command, with whatever they started, and removes their scratch folders.
// For any thread that is about to _exit: from now on, an objective that would start a program or
// report its failure blocks for good instead.
void end_children() noexcept;

}  // namespace skerry
