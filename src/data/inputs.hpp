#pragma once

#include <vector>

#include "data/dataset.hpp"

namespace skerry {

// Chooses the inputs, and enters them and their words in the dataset's map, whose time axis must be
// set. Returns the target's column, then theirs.
std::vector<Index> choose_inputs(const Table& table, const DatasetOptions& options,
                                 Dataset& dataset);

}  // namespace skerry
