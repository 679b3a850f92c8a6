#include "models/warp.hpp"

#include <algorithm>
#include <cmath>

#include "data/scaling.hpp"
#include "data/statistics.hpp"

namespace skerry {

void Warp::apply(ConstTile x, Tile z) const {
  std::array<double, kKnots - 1> bends{};
  for (Index k = 0; k + 1 < kKnots; ++k) {
    const double width = knots[k + 1] - knots[k];
    if (width > 0.0) bends[k] = 0.5 * (slopes[k + 1] - slopes[k]) / width;
  }
  const Pack zero(0.0);
  for (Index s = 0; s < x.packs(); ++s) {
    const Pack value = x.packs(0)[s];
    Pack sum = xsimd::min(value - knots.front(), zero) * slopes.front();
    for (Index k = 0; k + 1 < kKnots; ++k) {
      const Pack run = xsimd::max(xsimd::min(value, Pack(knots[k + 1])) - knots[k], zero);
      sum = xsimd::fma(run, xsimd::fma(run, Pack(bends[k]), Pack(slopes[k])), sum);
    }
    sum = xsimd::fma(xsimd::max(value - knots.back(), zero), Pack(slopes.back()), sum);
    z.packs(0)[s] = xsimd::min(xsimd::max(sum, Pack(-kFarthest)), Pack(kFarthest));
  }
}

double Warp::slope(double x) const {
  if (x <= knots.front()) return slopes.front();
  if (x >= knots.back()) return slopes.back();
  const Index k = std::ranges::upper_bound(knots, x) - knots.begin() - 1;
  return std::lerp(slopes[k], slopes[k + 1], (x - knots[k]) / (knots[k + 1] - knots[k]));
}

double Warp::inverse(double z) const {
  if (z <= 0.0) return knots.front() + z / slopes.front();
  for (Index k = 0; k + 1 < kKnots; ++k) {
    const double width = knots[k + 1] - knots[k];
    const double rise = 0.5 * width * (slopes[k] + slopes[k + 1]);
    if (z < rise) {
      const double slope_there =
          std::sqrt(slopes[k] * slopes[k] + 2.0 * z * (slopes[k + 1] - slopes[k]) / width);
      return knots[k] + 2.0 * z / (slopes[k] + slope_there);
    }
    z -= rise;
  }
  return knots.back() + z / slopes.back();
}

Matrix knots_of(const Matrix& x) {
  constexpr std::array<double, kKnots> kShares{0.01, 0.25, 0.5, 0.75, 0.99};
  Matrix knots(x.rows(), kKnots);
  for (Index j = 0; j < x.rows(); ++j) {
    std::ranges::copy(quantiles(x.row(j), kShares), knots.row(j).begin());
  }
  return knots;
}

}  // namespace skerry
