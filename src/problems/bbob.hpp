#pragma once

#include "skerry/core/problem.hpp"

namespace skerry {

inline constexpr Index kBbobFunctions = 24;
inline constexpr Index kMaxBbobInstance = 200'000;  // beyond it, COCO's seeds overflow
// A rotation takes D^2 numbers and D^3 steps to build. Functions 1 to 5, 8 and 20 have none.
inline constexpr Index kMaxRotatedDimension = 2'000;

// The noiseless BBOB function of this number (Hansen, Finck, Ros and Auger 2009), as COCO computes
// it, on [-5, 5]^D with D >= 2. Refuses a function, dimension or instance out of range.
Problem bbob_problem(Index function, Index dimension, Index instance);

}  // namespace skerry
