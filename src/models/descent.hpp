#pragma once

#include <functional>
#include <span>
#include <vector>

#include "skerry/core/types.hpp"

namespace skerry {

// Returns the value at x, or NaN, and fills in the gradient.
using Slope = std::function<double(std::span<const double> x, std::span<double> gradient)>;

struct Descent {
  std::vector<double> x;
  std::vector<double> values;  // the best so far, after each evaluation
};

// Limited-memory BFGS (Liu and Nocedal 1989) with backtracking, for variables whose natural step
// is about 1. It stops at `evaluations`, or once three steps together gain less than `tolerance`.
Descent descend(const Slope& slope, std::vector<double> start, Index evaluations, double tolerance);

}  // namespace skerry
