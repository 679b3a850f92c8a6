#pragma once

#include <span>
#include <vector>

#include "models/blend.hpp"
#include "numerics/matrix.hpp"

namespace skerry {

inline constexpr double kCoverage = 0.9;
inline constexpr double kNormalMargin = 1.645;  // in deviations, for that coverage

// Held-out cases, from which intervals learn.
struct Calibration {
  const Matrix& x;  // (feature, case)
  std::span<const double> y;
  const Blend& predicted;
  std::vector<double> gap_variances;  // what each prediction's missing inputs add to its error
  std::vector<Index> features;        // those on which the width may depend
  // The sizes of the forward folds, if the model is to serve further from its training rows than
  // they did.
  std::vector<Index> drifting_folds;
};

// Half the width of a 90% interval. It grows where the candidates disagree, and follows the state
// of the plant: (base + gain spread) exp(the sum of the steps).
struct Margin {
  static constexpr Index kPrediction = -1;

  double base = 0.0;
  double gain = 0.0;
  // (step; a feature or kPrediction, a threshold, the value up to it, the value above it)
  Matrix steps = Matrix(0, 4);

  // For each case of x(feature, case).
  std::vector<double> at(ConstTile x, const Blend& predicted) const;

  // The narrowest that covers these cases (split conformal prediction).
  static Margin covering(const Calibration& held_out);
  // Refuses one that does not fit this many features.
  void check(Index features) const;
};

}  // namespace skerry
