#pragma once

#include <memory>

#include "algorithms/tuning.hpp"
#include "skerry/algorithms/algorithm.hpp"

namespace skerry {

// The most rounds for each variable in which `auto` uses its model, which costs far more than its
// other tactics. A longer search has less need of it, and suggests a quick objective.
inline constexpr Index kModelledRounds = 200;
inline constexpr Index kModelledRoundsIfPrecious = 1000;

// `auto` with other numbers than its own, which must outlive it.
std::unique_ptr<Algorithm> make_tuned_auto(const Tuning& tuning);

}  // namespace skerry
