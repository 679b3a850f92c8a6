#include "models/kernel_system.hpp"

#include <cmath>

namespace skerry {
namespace {

// Adds the gradient by the warp's slopes, given that by its value at each x. Warps hold their
// values within kFarthest, so each knot's share is taken at its true slope rather than at 1.
void add_slope_gradient(const Warp& warp, ConstTile x, std::span<const double> by_value,
                        std::span<double> by_slope) {
  Matrix share(1, x.columns);
  for (Index k = 0; k < kKnots; ++k) {
    if (warp.slopes[k] == 0.0) continue;
    std::array<double, kKnots> slopes{};
    slopes[k] = warp.slopes[k];
    Warp{warp.knots, slopes}.apply(x, share);
    by_slope[k] += dense::dot(share.row(0), by_value) / slopes[k];
  }
}

}  // namespace

Matrix KernelFrame::warped_target(std::span<const double> y, std::span<const double> slopes) const {
  Matrix warped(y);
  Warp{target_knots.row(0), slopes}.apply(warped, warped);
  dense::zero_padding(warped);
  return warped;
}

bool KernelSystem::solve(const Samples& samples, const KernelSettings& settings) {
  samples_ = &samples;
  settings_ = &settings;
  const Embedding embedding = frame_.embedding(settings);
  warped_ = embedding.warped(samples.x);
  const Matrix y = frame_.warped_target(samples.y, settings.target_slopes.row(0));
  return process.solve(embedding.mixed(warped_), y.row(0), settings.noise);
}

// The sum is the warp's Jacobian, over as many cases as the unknown mean leaves free.
double KernelSystem::log_evidence() const {
  const Warp warp = target_warp(settings_->target_slopes.row(0));
  double log_slopes = 0.0;
  for (const double y : samples_->y) log_slopes += std::log(warp.slope(y));
  return process.log_evidence() + log_slopes * (1.0 - 1.0 / samples_->size());
}

void KernelSystem::add_gradient(KernelSettings& by) {
  auto [by_point, by_value, by_noise, by_trend] = process.gradient();
  by.noise += by_noise;
  if (settings_->mixing.rows() > 0) {
    dense::add_row_products(by.mixing, by_point, warped_);
    dense::multiply(by_point, dense::Into::kSet, dense::Left::transposed(settings_->mixing),
                    Matrix(by_point));
  }
  for (Index j = 0; j < warped_.rows(); ++j) {
    add_slope_gradient({frame_.knots.row(j), settings_->slopes.row(j)},
                       samples_->x.all().band(j, 1), by_point.row(j), by.slopes.row(j));
  }

  const Warp warp = target_warp(settings_->target_slopes.row(0));
  add_slope_gradient(warp, Matrix(samples_->y), by_value, by.target_slopes.row(0));
  for (Index k = 0; k < kKnots; ++k) {
    std::array<double, kKnots> only_knot{};
    only_knot[k] = 1.0;
    double share = 0.0;
    for (const double y : samples_->y) share += target_warp(only_knot).slope(y) / warp.slope(y);
    by.target_slopes(0, k) -= share * (1.0 - 1.0 / samples_->size());
  }
}

}  // namespace skerry
