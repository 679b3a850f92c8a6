#include "models/kernel_system.hpp"

#include <cmath>

namespace skerry {
namespace {

using dense::dot;
using dense::Into;
using dense::Left;

// The slopes that pick out knot k's share of a warp.
std::array<double, kKnots> only_knot(Index k) {
  std::array<double, kKnots> slopes{};
  slopes[k] = 1.0;
  return slopes;
}

// That share of the warp of each x, dotted with `by`. Warps hold their values within kFarthest,
// so the slope is taken at its true size rather than 1.
double knot_gradient(const Warp& warp, Index k, ConstTile x, std::span<const double> by,
                     Matrix& scratch) {
  if (warp.slopes[k] == 0.0) return 0.0;
  std::array<double, kKnots> slopes{};
  slopes[k] = warp.slopes[k];
  Warp{warp.knots, slopes}.apply(x, scratch);
  return dot(scratch.row(0), by) / slopes[k];
}

}  // namespace

Matrix KernelFrame::warped_target(std::span<const double> y, std::span<const double> slopes) const {
  Matrix warped(y);
  Warp{target_knots.row(0), slopes}.apply(warped, warped);
  dense::zero_padding(warped);
  return warped;
}

KernelSystem::KernelSystem(const KernelFrame& frame, Index capacity, bool analysed)
    : frame_(frame),
      c_(capacity, capacity),
      derivative_(analysed ? capacity : 0, capacity),
      inverse_factor_(analysed ? capacity : 0, capacity) {}

bool KernelSystem::solve(const Samples& samples, const KernelSettings& settings) {
  samples_ = &samples;
  settings_ = &settings;
  size_ = samples.size();
  const Embedding embedding = frame_.embedding(settings);
  warped_ = embedding.warped(samples.x);
  const Matrix z = embedding.mixed(warped_);
  points_ = right_form(z);

  const Tile c = square(c_);
  kernel_matrix(frame_.kernel, left_form(z), points_, c, dense::Shape::kUpper, derivative_);
  for (Index i = 0; i < size_; ++i) c(i, i) = 1.0 + settings.noise;
  if (!dense::factor(c)) return false;

  u_.assign(size_, 1.0);
  alpha_ = frame_.warped_target(samples.y, settings.target_slopes.row(0)).values();
  dense::solve_transposed(c, u_);
  dense::solve_transposed(c, alpha_);
  u_sum_ = dot(u_, u_);
  bias_ = dot(u_, alpha_) / u_sum_;
  for (Index i = 0; i < size_; ++i) alpha_[i] -= bias_ * u_[i];
  misfit_ = dot(alpha_, alpha_) + 1e-12;  // a constant target must not be infinitely likely
  dense::solve(c, u_);
  dense::solve(c, alpha_);

  log_root_determinant_ = 0.0;
  for (Index i = 0; i < size_; ++i) log_root_determinant_ += std::log(c(i, i));
  return true;
}

double KernelSystem::training_squares() const {
  return settings_->noise * settings_->noise * dot(alpha_, alpha_);
}

// e_i = alpha_i / (inverse(C)_ii - u_i^2 / sum(u))   (Cawley and Talbot 2004)
double KernelSystem::left_out_squares() {
  dense::invert_factor(square(c_), square(inverse_factor_));
  Matrix diagonal(1, size_);
  dense::column_squares(square(inverse_factor_), diagonal);
  double squares = 0.0;
  for (Index i = 0; i < size_; ++i) {
    const double error = alpha_[i] / (diagonal(0, i) - u_[i] * u_[i] / u_sum_);
    squares += error * error;
  }
  return squares;
}

// The last term is the warp's Jacobian, which puts the evidence in the target's own units.
double KernelSystem::log_evidence() const {
  const double freedom = size_ - 1.0;
  const Warp warp = target_warp(settings_->target_slopes.row(0));
  double log_slopes = 0.0;
  for (const double y : samples_->y) log_slopes += std::log(warp.slope(y));
  return -0.5 * freedom * (1.0 + std::log(2.0 * std::numbers::pi * misfit_ / freedom)) -
         log_root_determinant_ - 0.5 * std::log(u_sum_) + log_slopes * freedom / size_;
}

void KernelSystem::add_gradient(KernelSettings& by) {
  form_sensitivity();
  for (Index i = 0; i < size_; ++i) by.noise += 0.5 * c_(i, i);
  add_embedding_gradient(by);
  add_target_gradient(by);
}

// W = inverse(C) - u u' / sum(u) - alpha alpha' / sigma^2. A change dC costs trace(W dC) / 2.
void KernelSystem::form_sensitivity() {
  dense::invert_factor(square(c_), square(inverse_factor_));
  dense::square_lower(square(inverse_factor_), square(c_));
  Matrix roots(2, size_);
  const double u_scale = 1.0 / std::sqrt(u_sum_);
  const double alpha_scale = std::sqrt((size_ - 1.0) / misfit_);
  for (Index i = 0; i < size_; ++i) {
    roots(0, i) = u_scale * u_[i];
    roots(1, i) = alpha_scale * alpha_[i];
  }
  dense::multiply(square(c_), Into::kSubtract, Left::transposed(roots), roots,
                  dense::Shape::kUpper);
}

// With G = W * dk / d(distance^2), moving point i costs 2 sum_k G_ik (z_i - z_k).
void KernelSystem::add_embedding_gradient(KernelSettings& by) {
  const Tile g = square(c_);
  for (Index i = 0; i < size_; ++i) {
    for (Index j = i / kLanes; j < g.packs(); ++j) g.packs(i)[j] *= derivative_.packs(i)[j];
    g(i, i) = 0.0;
  }
  dense::mirror(g);
  const Index inputs = warped_.rows();
  Matrix pulls(inputs + 2, size_);  // the right form's row of ones gives the sums of G
  dense::multiply(pulls, Into::kSet, Left::plain(points_), g);
  Matrix by_point(inputs, size_);
  for (Index j = 0; j < inputs; ++j) {
    for (Index s = 0; s < size_; ++s) {
      by_point(j, s) = 2.0 * (points_(j, s) * pulls(inputs + 1, s) - pulls(j, s));
    }
  }
  if (settings_->mixing.rows() > 0) {
    dense::add_row_products(by.mixing, by_point, warped_);
    dense::multiply(by_point, Into::kSet, Left::transposed(settings_->mixing), Matrix(by_point));
  }
  Matrix scratch(1, size_);
  for (Index j = 0; j < inputs; ++j) {
    const Warp warp{frame_.knots.row(j), settings_->slopes.row(j)};
    for (Index k = 0; k < kKnots; ++k) {
      by.slopes(j, k) +=
          knot_gradient(warp, k, samples_->x.all().band(j, 1), by_point.row(j), scratch);
    }
  }
}

void KernelSystem::add_target_gradient(KernelSettings& by) const {
  const double freedom = size_ - 1.0;
  const Warp warp = target_warp(settings_->target_slopes.row(0));
  const Matrix y(samples_->y);
  Matrix scratch(1, size_);
  for (Index k = 0; k < kKnots; ++k) {
    const auto slopes = only_knot(k);
    double share = 0.0;
    for (const double value : samples_->y) {
      share += target_warp(slopes).slope(value) / warp.slope(value);
    }
    by.target_slopes(0, k) +=
        freedom * (knot_gradient(warp, k, y, alpha_, scratch) / misfit_ - share / size_);
  }
}

}  // namespace skerry
