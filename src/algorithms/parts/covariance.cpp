#include "algorithms/parts/covariance.hpp"

#include <algorithm>

#include "numerics/dense.hpp"
#include "skerry/core/archive.hpp"

namespace skerry {

Covariance::Covariance(Index dimension, bool diagonal)
    : diagonal_(diagonal),
      variances_(dimension),
      c_(dimension, diagonal ? 0 : padded(dimension)),
      u_(dimension, diagonal ? 1 : padded(dimension)) {
  set_identity();
}

void Covariance::set_identity() {
  std::ranges::fill((*variances_).coordinates(), 1.0);
  for (Index k = 0; k < c_.dimension() && !diagonal_; ++k) {
    set_zero(c_[k]);
    c_[k](k) = 1.0;
  }
  refresh();
}

void Covariance::normalise() {
  read_variances();
  const double factor = 1.0 / largest_magnitude(*variances_);
  scale(*variances_, factor);
  for (Index k = 0; k < c_.dimension() && !diagonal_; ++k) scale(c_[k], factor);
  if (!refresh()) set_identity();
}

void Covariance::update(double keep, const Points& y, std::span<const double> weights) {
  if (!diagonal_) {
    dense::add_outer_products(tile_of(c_), keep, tile_of(y), weights);
    return read_variances();
  }
  const Row c = *variances_;
  scale(c, keep);
  for (Index i = 0; i < std::ssize(weights); ++i) {
    c.assign([c, w = weights[i], row = y[i]](Index j) { return c[j] + w * row[j] * row[j]; });
  }
}

void Covariance::read_variances() {
  for (Index k = 0; k < c_.dimension() && !diagonal_; ++k) (*variances_)(k) = c_[k](k);
}

void Covariance::raise_variance(Index coordinate, double least) {
  double& variance = (*variances_)(coordinate);
  variance = std::max(variance, least);
  if (!diagonal_) c_[coordinate](coordinate) = variance;
}

bool Covariance::refresh() {
  if (!diagonal_) return dense::factor_unblocked(tile_of(c_).band(0, c_.dimension()), tile_of(u_));
  const ConstRow c = *variances_;
  u_[0].assign([c](Index j) { return xsimd::sqrt(c[j]); });
  return std::ranges::all_of(c.coordinates(), [](double variance) { return variance > 0.0; });
}

void Covariance::colour(const Points& z, Points& y) const {
  const Tile out = tile_of(y).band(0, z.size());
  if (!diagonal_) {
    return dense::multiply_triangular(out, dense::Left::plain(tile_of(z)), tile_of(u_));
  }
  for (Index i = 0; i < z.size(); ++i) {
    y[i].assign([d = u_[0], row = z[i]](Index j) { return d[j] * row[j]; });
  }
}

void Covariance::whiten(Tile y) const {
  if (!diagonal_) return dense::substitute_forward(tile_of(u_), y);
  for (Index i = 0; i < y.rows; ++i) {
    for (Index k = 0; k < y.columns; ++k) y(i, k) /= u_[0](k);
  }
}

void Covariance::fields(Archive& archive) {
  archive("variances", variances_);
  archive("matrix", c_);
  archive("factor", u_);
}

}  // namespace skerry
