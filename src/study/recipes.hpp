#pragma once

#include "skerry/islands/plan.hpp"
#include "skerry/options.hpp"

namespace skerry {

// One recipe for each algorithm that is compared, or the one that the kinds of island describe.
// Refuses a parameter that none of the algorithms has.
std::vector<Recipe> read_recipes(const SearchOptions& search, const std::string& default_algorithm);

// The limits that were given, without a target.
Limits read_limits(const SearchOptions& search);

// Whether `auto` should be one search that fills rounds as wide as the ranks, rather than an island
// on each. It follows the settings alone.
bool suits_one_search(const Problem& problem, const Limits& limits, const SearchOptions& search,
                      Index ranks);

// Refuses a layout that would not fit in this node's memory when spread over `ranks`.
void check_memory(const Layout& layout, Index dimension, Index ranks, Index ranks_on_node);

}  // namespace skerry
