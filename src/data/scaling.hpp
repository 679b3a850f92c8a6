#pragma once

#include "numerics/matrix.hpp"

namespace skerry {

// Scaled values are held within this, so that their squares and sums stay finite.
inline constexpr double kFarthest = 1e6;

// scaled = (value - centre) * factor. A constant has factor 0.
struct Scale {
  double centre = 0.0;
  double factor = 0.0;

  // Takes the least and greatest value to -1 and 1.
  static Scale of_range(std::span<const double> values);
  // Gives mean 0 and deviation 1.
  static Scale of_spread(std::span<const double> values);

  // What one scaled unit is worth.
  double unit() const { return factor == 0.0 ? 0.0 : 1.0 / factor; }
  std::vector<double> operator()(std::span<const double> values) const;
};

// A row (centre, factor) for each row of x.
Matrix scales_of(const Matrix& x, Scale (*rule)(std::span<const double>));

// Row j of x by row j of the scales, followed by `ones` rows of 1.
Matrix scaled(ConstTile x, const Matrix& scales, Index ones = 0);

}  // namespace skerry
