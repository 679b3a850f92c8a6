#pragma once

#include "skerry/islands/plan.hpp"
#include "study/settings.hpp"

namespace skerry {

// The algorithm, its islands, the limits on evaluations, generations and time, and the seed.
Options search_options();

// One recipe for each algorithm that --algorithm compares, or the one that the [[island]] tables
// describe. Refuses a parameter that none of the algorithms has.
std::vector<Recipe> read_recipes(const Settings& settings, const std::string& default_algorithm);

// The limits that were given, without a target.
Limits read_limits(const Settings& settings);

// Refuses a layout that would not fit in this node's memory when spread over `ranks`.
void check_memory(const Layout& layout, Index dimension, Index ranks, Index ranks_on_node);

}  // namespace skerry
