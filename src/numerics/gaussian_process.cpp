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
  } else if constexpr (Kind == Kernel::kMatern52) {
    const Pack r = xsimd::sqrt(xsimd::max(5.0 * square, Pack(0.0)));
    const Pack decay = exp_minus(r);
    return {(1.0 + r + (5.0 / 3.0) * square) * decay, (-5.0 / 6.0) * (1.0 + r) * decay};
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

constexpr Index kTrendBand = 24;

// Both sets of points are in right form.
void add_trend(const Trend& trend, ConstTile left, ConstTile right, Tile k, dense::Shape shape) {
  const Index dimension = left.rows - 2;
  Matrix space(std::min(kTrendBand, k.rows), k.columns);
  for (Index i = 0; i < k.rows; i += kTrendBand) {
    const Index height = std::min(kTrendBand, k.rows - i);
    const Index first = shape == dense::Shape::kUpper ? i : 0;
    const Tile band = k.part(i, first, height, k.columns - first);
    const Tile dots = space.all().part(0, 0, height, band.columns);
    const ConstTile others = right.strip(first, band.columns);
    dense::multiply(dots, Into::kSet, Left::transposed(left.strip(i, height)),
                    others.band(0, dimension));
    for (Index r = 0; r < height; ++r) {
      for (Index j = 0; j < band.packs(); ++j) {
        const Pack p = dots.packs(r)[j];
        band.packs(r)[j] += (trend.linear + trend.quadratic * p) * p;
      }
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
                                 apply_profile<Kernel::kExponential>,
                                 apply_profile<Kernel::kMatern52>};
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

bool GaussianProcess::solve(const Matrix& z, std::span<const double> y, double noise, Trend trend) {
  trend_ = trend;
  size_ = z.columns();
  noise_ = noise;
  points_ = right_form(z);
  const Tile c = square(c_);
  kernel_matrix(kernel_, left_form(z), points_, c, dense::Shape::kUpper, derivative_);
  for (Index i = 0; i < size_; ++i) c(i, i) = 1.0 + noise;
  if (trend.any()) add_trend(trend, points_, points_, c, dense::Shape::kUpper);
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

std::vector<double> GaussianProcess::misfits(const Matrix& values) const {
  Matrix whitened = values;
  dense::solve_transposed(factor(), whitened);
  Matrix sums(2, values.columns());
  dense::column_squares(whitened, sums.all().band(0, 1));
  dense::multiply(sums.all().band(1, 1), Into::kSet, Left::row(solved_.row(0)), values);
  std::vector<double> misfits(values.columns());
  for (Index j = 0; j < values.columns(); ++j) {
    misfits[j] = std::max(0.0, sums(0, j) - sums(1, j) * sums(1, j) / u_sum_) + 1e-12;
  }
  return misfits;
}

double GaussianProcess::mean_at(std::span<const double> z, std::span<double> gradient) const {
  const Index dimension = std::ssize(z);
  const double norm = dot(z, z);
  Matrix space(3, size_);
  const Tile dots = space.all().band(0, 1);
  const Tile k = space.all().band(1, 1);
  const Tile derivative = space.all().band(2, 1);
  dense::multiply(dots, Into::kSet, Left::row(z), points_.all().band(0, dimension));
  const Pack* norms = points_.packs(dimension);
  for (Index j = 0; j < k.packs(); ++j) k.packs(0)[j] = norm + norms[j] - 2.0 * dots.packs(0)[j];
  apply_kernel(kernel_, k, derivative);

  // The gradient is a multiple of z, and of each point; the latter take the place of the dots.
  Pack mean(0.0);
  Pack along_z(0.0);
  for (Index j = 0; j < k.packs(); ++j) {
    const Pack a = xsimd::select(lanes_below(size_, j), solved_.packs(1)[j], Pack(0.0));
    const Pack p = dots.packs(0)[j];
    const Pack slope = derivative.packs(0)[j];
    mean += a * (k.packs(0)[j] + (trend_.linear + trend_.quadratic * p) * p);
    along_z += 2.0 * a * slope;
    dots.packs(0)[j] = a * (trend_.linear + 2.0 * (trend_.quadratic * p - slope));
  }
  const double multiple = sum_lanes(along_z);
  for (Index i = 0; i < dimension; ++i) {
    Pack sum(0.0);
    for (Index j = 0; j < k.packs(); ++j) sum += dots.packs(0)[j] * points_.packs(i)[j];
    gradient[i] = multiple * z[i] + sum_lanes(sum);
  }
  return bias_ + sum_lanes(mean);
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

// With A = W * (linear + 2 quadratic z_i.z_k), moving point i costs sum_k A_ik z_k.
void GaussianProcess::add_trend_gradient(ConstTile w, Gradient& by) const {
  const Index dimension = points_.rows() - 2;
  const ConstTile z = points_.all().band(0, dimension);
  Matrix space(kTrendBand, size_);
  Pack linear(0.0);
  Pack quadratic(0.0);
  for (Index first = 0; first < size_; first += kTrendBand) {
    const Tile a = space.all().band(0, std::min(kTrendBand, size_ - first));
    dense::multiply(a, Into::kSet, Left::transposed(z.strip(first, a.rows)), z);
    for (Index r = 0, i = first; r < a.rows; ++r, ++i) {
      for (Index j = 0; j < a.packs(); ++j) {
        const Pack weight = w.packs(i)[j];
        const Pack p = a.packs(r)[j];
        linear += weight * p;
        quadratic += weight * p * p;
        a.packs(r)[j] = weight * (trend_.linear + 2.0 * trend_.quadratic * p);
      }
    }
    dense::multiply(by.points, Into::kAdd, Left::plain(z.strip(first, a.rows)), a);
  }
  by.trend.linear = 0.5 * sum_lanes(linear);
  by.trend.quadratic = 0.5 * sum_lanes(quadratic);
}

// With G = W * dk / d(distance^2), moving point i costs 2 sum_k G_ik (z_i - z_k).
GaussianProcess::Gradient GaussianProcess::gradient() {
  const Index dimension = points_.rows() - 2;
  Gradient by{Matrix(dimension, size_), {alpha().begin(), alpha().end()}};
  for (double& value : by.values) value *= (size_ - 1.0) / misfit_;
  form_sensitivity();
  const Tile g = square(c_);
  if (trend_.any()) {
    dense::mirror(g);
    dense::zero_padding(g);
    add_trend_gradient(g, by);
  }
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
      by.points(j, s) += 2.0 * (points_(j, s) * pulls(dimension + 1, s) - pulls(j, s));
    }
  }
  return by;
}

Posterior::Posterior(const GaussianProcess& process, const Matrix& z, Index most_observed)
    : process_(&process),
      points_(right_form(z)),
      whitened_(process.size_ + most_observed, z.columns()),
      rows_(process.size_),
      moments_(2, z.columns()) {
  const Trend& trend = process.trend_;
  const Tile k = whitened_.all().band(0, rows_);
  Matrix known(z.rows(), rows_);
  copy(process.points_.all().band(0, z.rows()), known);
  kernel_matrix(process.kernel_, left_form(known), points_, k);
  add_trend(trend, process.points_, points_, k, dense::Shape::kFull);
  dense::multiply(moments_.all().band(0, 1), Into::kSet, Left::row(process.alpha()), k);
  dense::solve_transposed(process.factor(), k);
  dense::column_squares(k, moments_.all().band(1, 1));
  for (Index j = 0; j < z.columns(); ++j) {
    const double norm = points_(z.rows(), j);
    const double prior = 1.0 + (trend.linear + trend.quadratic * norm) * norm;
    moments_(0, j) += process.bias_;
    moments_(1, j) = prior - moments_(1, j);
  }
}

double Posterior::deviation(Index point) const {
  const double variance = std::max(moments_(1, point), 1e-3 * process_->noise_);
  return std::sqrt(variance * process_->misfit_ / (process_->size_ - 1.0));
}

// The next row of Cholesky's factor.
void Posterior::observe(Index point) {
  const Index dimension = points_.rows() - 2;
  Matrix one(dimension, 1);
  for (Index i = 0; i < dimension; ++i) one(i, 0) = points_(i, point);
  const Tile row = whitened_.all().band(rows_, 1);
  kernel_matrix(process_->kernel_, left_form(one), points_, row);
  add_trend(process_->trend_, right_form(one), points_, row, dense::Shape::kFull);
  const ConstTile earlier = whitened_.all().band(0, rows_++);
  dense::multiply(row, Into::kSubtract, {&earlier(0, point), 0, earlier.stride}, earlier);
  const double factor = 1.0 / std::sqrt(std::max(0.0, moments_(1, point)) + process_->noise_);
  for (Index j = 0; j < row.packs(); ++j) {
    const Pack scaled = row.packs(0)[j] *= factor;
    moments_.packs(1)[j] -= scaled * scaled;
  }
}

}  // namespace skerry
