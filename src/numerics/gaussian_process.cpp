#include "numerics/gaussian_process.hpp"

#include <algorithm>
#include <cmath>

#include "core/exponential.hpp"

namespace skerry {
namespace {

using dense::dot;
using dense::Into;
using dense::Left;

struct Shaped {
  Pack value;
  Pack derivative;
};

template <Kernel Kind>
Shaped profile(Pack square) {
  if constexpr (Kind == Kernel::kRbf) {
    const Pack k = exp_minus(0.5 * square);
    return {k, -0.5 * k};
  } else if constexpr (Kind == Kernel::kMatern) {
    const Pack r = xsimd::sqrt(xsimd::max(3.0 * square, Pack(0.0)));
    const Pack decay = exp_minus(r);
    return {xsimd::fma(r, decay, decay), -1.5 * decay};
  } else {
    // The tip is rounded off, so that the derivative stays finite between copies of a case.
    constexpr double kTip = 1e-3;
    const Pack r = xsimd::sqrt(xsimd::max(square, Pack(0.0)) + kTip * kTip);
    const Pack k = exp_minus(r - kTip);
    return {k, -0.5 * k / r};
  }
}

template <Kernel Kind>
void apply_profile(Tile k, Tile derivative) {
  const Index packs = k.packs();
  for (Index i = 0; i < k.rows; ++i) {
    Pack* row = k.packs(i);
    if (derivative.rows == 0) {
#pragma GCC unroll 2
      for (Index j = 0; j < packs; ++j) row[j] = profile<Kind>(row[j]).value;
      continue;
    }
    for (Index j = 0; j < packs; ++j) {
      const Shaped shaped = profile<Kind>(row[j]);
      row[j] = shaped.value;
      derivative.packs(i)[j] = shaped.derivative;
    }
  }
}

}  // namespace

Matrix right_form(const Matrix& z) {
  Matrix form(z.rows() + 2, z.columns());
  copy(z, form);
  dense::column_squares(z, form.all().band(z.rows(), 1));
  std::ranges::fill(form.row(z.rows() + 1), 1.0);
  return form;
}

Matrix left_form(const Matrix& z) {
  Matrix form = right_form(z);
  for (Index j = 0; j < z.rows(); ++j) {
    for (double& value : form.row(j)) value *= -2.0;
  }
  std::ranges::swap_ranges(form.row(z.rows()), form.row(z.rows() + 1));
  return form;
}

void apply_kernel(Kernel kernel, Tile squares, Tile derivative) {
  constexpr std::array kProfiles{apply_profile<Kernel::kRbf>, apply_profile<Kernel::kMatern>,
                                 apply_profile<Kernel::kExponential>};
  kProfiles[static_cast<int>(kernel)](squares, derivative);
}

void kernel_matrix(Kernel kernel, ConstTile left, ConstTile right, Tile k, dense::Shape shape,
                   Tile derivative) {
  // A band at a time, so that the distances are still in the cache when they are used.
  for (Index i = 0; i < k.rows; i += kLine) {
    const Index height = std::min(kLine, k.rows - i);
    const Index first = shape == dense::Shape::kUpper ? i : 0;
    const Index width = k.columns - first;
    const Tile band = k.part(i, first, height, width);
    dense::multiply(band, Into::kSet, Left::transposed(left.strip(i, height)),
                    right.strip(first, width));
    apply_kernel(kernel, band,
                 derivative.rows > 0 ? derivative.part(i, first, height, width) : derivative);
  }
}

GaussianProcess::GaussianProcess(Kernel kernel, Index capacity, bool analysed)
    : kernel_(kernel),
      c_(capacity, capacity),
      derivative_(analysed ? capacity : 0, capacity),
      inverse_factor_(analysed ? capacity : 0, capacity) {}

bool GaussianProcess::solve(const Matrix& z, std::span<const double> y, double noise) {
  size_ = z.columns();
  noise_ = noise;
  points_ = right_form(z);
  const Tile c = square(c_);
  kernel_matrix(kernel_, left_form(z), points_, c, dense::Shape::kUpper, derivative_);
  for (Index i = 0; i < size_; ++i) c(i, i) = 1.0 + noise;
  if (!dense::factor(c)) return false;

  solved_ = Matrix(2, size_);
  const std::span<double> u = solved_.row(0);
  const std::span<double> alpha = solved_.row(1);
  std::ranges::fill(u, 1.0);
  std::ranges::copy(y, alpha.begin());
  dense::substitute_forward(c, solved_);
  u_sum_ = dot(u, u);
  bias_ = dot(u, alpha) / u_sum_;
  for (Index i = 0; i < size_; ++i) alpha[i] -= bias_ * u[i];
  misfit_ = dot(alpha, alpha) + 1e-12;  // constant values must not be infinitely likely
  dense::substitute_back(c, solved_);

  const double freedom = size_ - 1.0;
  log_evidence_ = -0.5 * freedom * (1.0 + std::log(2.0 * std::numbers::pi * misfit_ / freedom)) -
                  0.5 * std::log(u_sum_);
  for (Index i = 0; i < size_; ++i) log_evidence_ -= std::log(c(i, i));
  return true;
}

double GaussianProcess::training_squares() const { return noise_ * noise_ * dot(alpha(), alpha()); }

// e_i = alpha_i / (inverse(C)_ii - u_i^2 / sum(u))   (Cawley and Talbot 2004)
double GaussianProcess::left_out_squares() {
  dense::invert_factor(square(c_), square(inverse_factor_));
  Matrix diagonal(1, size_);
  dense::column_squares(square(inverse_factor_), diagonal);
  double squares = 0.0;
  for (Index i = 0; i < size_; ++i) {
    const double error = alpha()[i] / (diagonal(0, i) - solved_(0, i) * solved_(0, i) / u_sum_);
    squares += error * error;
  }
  return squares;
}

// W = inverse(C) - u u' / sum(u) - alpha alpha' / sigma^2. A change dC costs trace(W dC) / 2.
void GaussianProcess::form_sensitivity() {
  dense::invert_factor(square(c_), square(inverse_factor_));
  dense::square_lower(square(inverse_factor_), square(c_));
  Matrix roots = solved_;
  for (double& value : roots.row(0)) value /= std::sqrt(u_sum_);
  for (double& value : roots.row(1)) value *= std::sqrt((size_ - 1.0) / misfit_);
  dense::multiply(square(c_), Into::kSubtract, Left::transposed(roots), roots,
                  dense::Shape::kUpper);
}

// With G = W * dk / d(distance^2), moving point i costs 2 sum_k G_ik (z_i - z_k).
GaussianProcess::Gradient GaussianProcess::gradient() {
  const Index dimension = points_.rows() - 2;
  Gradient by{Matrix(dimension, size_), {alpha().begin(), alpha().end()}};
  for (double& value : by.values) value *= (size_ - 1.0) / misfit_;
  form_sensitivity();
  const Tile g = square(c_);
  for (Index i = 0; i < size_; ++i) {
    by.noise += 0.5 * g(i, i);
    for (Index j = i / kLanes; j < g.packs(); ++j) g.packs(i)[j] *= derivative_.packs(i)[j];
    g(i, i) = 0.0;
  }
  dense::mirror(g);
  Matrix pulls(dimension + 2, size_);  // the right form's row of ones gives the sums of G
  dense::multiply(pulls, Into::kSet, Left::plain(points_), g);
  for (Index j = 0; j < dimension; ++j) {
    for (Index s = 0; s < size_; ++s) {
      by.points(j, s) = 2.0 * (points_(j, s) * pulls(dimension + 1, s) - pulls(j, s));
    }
  }
  return by;
}

}  // namespace skerry
