#pragma once

#include <vector>

#include "numerics/matrix.hpp"

namespace skerry {

// Where the training cases lie. Plant inputs move together, so most of the box between their
// extremes has never been seen. Distances are Mahalanobis's, in which a step against the usual
// correlations is a long one.
struct Support {
  Matrix scales;        // (feature, centre and factor)
  Matrix whitening;     // U, where U'U is the scaled features' covariance
  Matrix cases;         // (feature, case): up to 2,000 of the training cases
  double radius = 0.0;  // 95% of those lie within this of another

  static Support of(const Matrix& x);
  // Refuses one that does not fit this many features.
  void check(Index features) const;
};

class SupportGauge {
 public:
  explicit SupportGauge(const Support& support);

  // For each case of x(feature, case): at most 1 if both its nearest training case and its third
  // nearest are as near as they are for 95% of those cases. So one stray row supports nothing.
  std::vector<double> remoteness(ConstTile x) const;

 private:
  const Support& support_;
  Matrix cases_;  // whitened, in left form
  double outer_radius_;
};

}  // namespace skerry
