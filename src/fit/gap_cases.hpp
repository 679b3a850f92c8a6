#pragma once

#include <vector>

#include "data/dataset.hpp"

namespace skerry {

// The training cases that the candidates should learn from: all, but for those whose gaps are in
// inputs so important that their targets would be mostly noise. At least half are kept.
std::vector<Index> cases_worth_learning(const Dataset& data);

}  // namespace skerry
