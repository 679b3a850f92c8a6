#pragma once

#include <vector>

#include "data/samples.hpp"

namespace skerry {

// Finds dead times. The samples are consecutive ones, with NaN in their gaps, and their features
// are the candidates: each input's reading at every delay. Returns the places of those that matter.
std::vector<Index> find_delays(const Samples& samples);

}  // namespace skerry
