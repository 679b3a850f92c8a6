#pragma once

#include <vector>

#include "skerry/data/table.hpp"

namespace skerry {

// Whether the target keeps each value for some rows while the inputs move, as a historian repeats
// a lab value until the next sample. `columns` are the target, then the inputs.
bool is_target_held(const Table& table, const std::vector<Index>& columns);

// Leaves each value only in the row in which it is new.
void blank_held_target(Table& table, Index column);

}  // namespace skerry
