#pragma once

#include <span>
#include <vector>

#include "skerry/core/types.hpp"

namespace skerry {

// Each candidate's predictions for the same cases.
using CandidatePredictions = std::vector<std::vector<double>>;

enum class Mixing { kChoose, kAverage };

// Weights that sum to 1 and serve the listed cases best; equal ones if there are no cases.
// An average is drawn towards equal weights, and more so for `serial` cases, which say less.
std::vector<double> weigh(const CandidatePredictions& by_candidate, std::span<const double> y,
                          std::span<const Index> cases, Mixing mixing, bool serial);

struct Blend {
  std::vector<double> values;
  std::vector<double> spreads;  // the weighted deviation of the candidates around each value
};

// Candidates of weight 0 are passed over, and need no opinions.
Blend blend(const CandidatePredictions& by_candidate, std::span<const double> weights);

}  // namespace skerry
