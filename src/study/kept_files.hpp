#pragma once

#include "store/results.hpp"

namespace skerry {

// Of the folders that the workers have kept, names those of the run's best point and of a few
// failures of each cause, and removes the others. Returns a note for the user.
std::string settle_kept_files(const Path& keep, const StoredRun& run);

}  // namespace skerry
