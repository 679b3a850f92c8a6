#pragma once

#include "skerry/options.hpp"
#include "store/files.hpp"

namespace skerry {

// Joins the shards of one study. Refuses gaps, naming them, unless `partial` is set.
// Returns a description of the gaps, which is empty if there are none.
std::string merge_shards(const std::vector<Path>& shards, const OutputOptions& options,
                         bool partial);

}  // namespace skerry
