#pragma once

#include <span>
#include <vector>

#include "numerics/matrix.hpp"

namespace skerry {

inline constexpr Index kKnots = 5;

// A smooth rising function that is 0 at its first knot. Its slope runs straight from each knot to
// the next, and is constant outside them. It is linear in the slopes; equal ones make it a scaling.
struct Warp {
  std::span<const double> knots;
  std::span<const double> slopes;

  // Both tiles have one row.
  void apply(ConstTile x, Tile z) const;
  double slope(double x) const;
  // Needs positive slopes.
  double inverse(double z) const;
};

// A row of knots for each row of x: its quartiles, and nearly its extremes.
Matrix knots_of(const Matrix& x);

}  // namespace skerry
