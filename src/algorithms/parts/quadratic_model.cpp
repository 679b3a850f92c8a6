#include "algorithms/parts/quadratic_model.hpp"

#include <algorithm>
#include <cmath>

#include "numerics/dense.hpp"

namespace skerry {

Index QuadraticModel::most_terms(Index n) {
  return n <= kLargestFullDimension ? (n + 1) * (n + 2) / 2 : 2 * n + 1;
}

QuadraticModel::QuadraticModel(Index dimension, Index most_points)
    : dimension_(dimension),
      coefficients_(most_terms(dimension)),
      design_(most_terms(dimension), most_points),
      normal_(most_terms(dimension), most_terms(dimension)),
      weights_(most_points),
      scores_(most_points),
      order_(most_points) {}

// 1, each z_i, each z_i^2, then each z_i z_k with i < k.
void QuadraticModel::fill_terms(ConstRow z, Row terms) const {
  const Index n = dimension_;
  set_zero(terms);
  double* out = terms.data();
  *out++ = 1.0;
  out = std::copy_n(z.data(), n, out);
  for (Index i = 0; i < n && terms_ > n + 1; ++i) *out++ = z(i) * z(i);
  for (Index i = 0; i < n && terms_ > 2 * n + 1; ++i) {
    out = std::transform(&z(i) + 1, z.data() + n, out, [a = z(i)](double b) { return a * b; });
  }
}

bool QuadraticModel::fit(const Points& z, std::span<const double> values) {
  const Index points = z.size();
  terms_ = dimension_ + 1;
  for (const Index terms : {2 * dimension_ + 1, most_terms(dimension_)}) {
    if (22 * terms <= 15 * points) terms_ = terms;
  }
  const Index used = std::min(points, std::max(terms_ + 2, 3 * (points + 1) / 4));
  work_ = static_cast<double>(terms_ * terms_) * static_cast<double>(3 * used + terms_) / 6.0;
  if (used < terms_) return false;

  const std::span order = std::span(order_).first(points);
  for (Index i = 0; i < points; ++i) scores_[i] = {0.0, values[i]};
  rank(std::span(scores_).first(points), order);
  const double least = values[order[0]];
  unit_ = values[order[used - 1]] - least;
  if (!(unit_ > 0.0 && unit_ < kInfinity)) return false;

  set_zero(*coefficients_);
  const Row b((*coefficients_).data(), terms_);
  for (Index r = 0; r < used; ++r) {
    const double weight = 20.0 - 19.0 * static_cast<double>(r) / static_cast<double>(used - 1);
    weights_[r] = weight * weight;
    fill_terms(z[order[r]], design_[r]);
    add_multiple(b, weights_[r] * ((values[order[r]] - least) / unit_), design_[r]);
  }
  const Tile normal = normal_.all().part(0, 0, terms_, terms_);
  dense::add_outer_products(normal, 0.0, tile_of(design_), std::span(weights_).first(used));
  for (Index k = 0; k < terms_; ++k) normal(k, k) *= 1.0 + 1e-13;
  if (!dense::factor(normal)) return false;
  dense::solve_factored(normal, tile_of(b));
  return std::isfinite(dot(b, b));
}

double QuadraticModel::predict(ConstRow z) {
  fill_terms(z, design_[0]);
  return dot(design_[0], *coefficients_);
}

bool QuadraticModel::minimum(Row z) {
  const Index n = dimension_;
  if (terms_ == n + 1) return false;
  const ConstRow c = *coefficients_;
  Index product = 2 * n + 1;
  for (Index i = 0; i < n; ++i) {
    z(i) = -c(1 + i);
    normal_(i, i) = 2.0 * c(1 + n + i);
    for (Index k = i + 1; k < n; ++k) normal_(i, k) = product < terms_ ? c(product++) : 0.0;
  }
  if (!dense::factor(normal_.all().part(0, 0, n, n))) return false;
  dense::solve_factored(normal_, tile_of(z));
  return std::isfinite(dot(z, z));
}

}  // namespace skerry
