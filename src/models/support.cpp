#include "models/support.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "data/samples.hpp"
#include "data/scaling.hpp"
#include "data/statistics.hpp"
#include "numerics/gaussian_process.hpp"
#include "skerry/core/errors.hpp"

namespace skerry {
namespace {

constexpr Index kMostCases = 2000;
constexpr Index kMostNumbers = 200'000;

// Inputs that are exactly dependent may still part by about 1% of their deviation.
constexpr double kLeastVariance = 1e-4;

Matrix whitened(const Support& support, ConstTile x) {
  Matrix z = scaled(x, support.scales);
  dense::solve_transposed(support.whitening, z);
  return z;
}

constexpr Index kNeighbours = 3;

// The distances (rank, right point) to the nearest few left points, of those whose square exceeds
// `above`. One more than kNeighbours, since a training case is its own nearest.
Matrix nearest(ConstTile left, const Matrix& right, double above = -kInfinity) {
  constexpr Index kAtOnce = 16;
  Matrix squares(kAtOnce, right.columns());
  Matrix least(kNeighbours + 1, right.columns());
  dense::fill(least, kInfinity);
  for (Index first = 0; first < left.columns; first += kAtOnce) {
    const Tile some = squares.all().band(0, std::min(kAtOnce, left.columns - first));
    dense::multiply(some, dense::Into::kSet, dense::Left::transposed(left.strip(first, some.rows)),
                    right);
    for (Index i = 0; i < some.rows; ++i) {
      for (Index s = 0; s < some.packs(); ++s) {
        Pack square =
            xsimd::select(some.packs(i)[s] > Pack(above), some.packs(i)[s], Pack(kInfinity));
        for (Index rank = 0; rank <= kNeighbours; ++rank) {
          Pack& kept = least.packs(rank)[s];
          square = xsimd::max(square, std::exchange(kept, xsimd::min(kept, square)));
        }
      }
    }
  }
  for (Index rank = 0; rank <= kNeighbours; ++rank) {
    for (double& distance : least.row(rank)) distance = std::sqrt(std::max(distance, 0.0));
  }
  return least;
}

}  // namespace

Support Support::of(const Matrix& x) {
  const Index features = x.rows();
  const Index count = std::min(kMostCases, kMostNumbers / features);
  Support support{scales_of(x, Scale::of_spread), Matrix(features, features),
                  x.pick_columns(evenly_spaced(x.columns(), count))};
  const Matrix z = scaled(support.cases, support.scales);
  Matrix& u = support.whitening;
  dense::add_row_products(u, z, z);
  for (Index j = 0; j < features; ++j) {
    for (double& product : u.row(j)) product /= z.columns();
    u(j, j) += kLeastVariance;
  }
  dense::factor(u);
  for (Index j = 0; j < features; ++j) std::ranges::fill(u.row(j).first(j), 0.0);

  const Matrix points = whitened(support, support.cases);
  support.radius = quantile(nearest(left_form(points), right_form(points), 1e-9).row(0), 0.95);
  if (!std::isfinite(support.radius)) support.radius = 1.0;  // all cases are one
  return support;
}

void Support::check(Index features) const {
  if (scales.rows() != features || scales.columns() != 2 || whitening.rows() != features ||
      whitening.columns() != features || cases.rows() != features || cases.columns() == 0 ||
      !(radius > 0.0)) {
    refuse("its record of the training cases does not fit its inputs");
  }
}

SupportGauge::SupportGauge(const Support& support) : support_(support) {
  const Matrix points = whitened(support, support.cases);
  cases_ = left_form(points);
  outer_radius_ = std::max(support.radius,
                           quantile(nearest(cases_, right_form(points)).row(kNeighbours), 0.95));
}

std::vector<double> SupportGauge::remoteness(ConstTile x) const {
  const Matrix distances = nearest(cases_, right_form(whitened(support_, x)));
  std::vector<double> ratios(x.columns);
  for (Index s = 0; s < x.columns; ++s) {
    ratios[s] =
        std::max(distances(0, s) / support_.radius, distances(kNeighbours - 1, s) / outer_radius_);
  }
  return ratios;
}

}  // namespace skerry
