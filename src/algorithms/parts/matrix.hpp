// Small dense algebra on padded rows. Unlike a general library's, these kernels never allocate, and
// add up in an order that depends on neither addresses nor cache sizes.
#pragma once

#include <span>

#include "skerry/core/points.hpp"

namespace skerry {

inline double dot(ConstRow a, ConstRow b) {
  Pack sum(0.0);
  for (Index j = 0; j < a.packs(); ++j) sum = xsimd::fma(a[j], b[j], sum);
  return sum_lanes(sum);
}

inline double largest_magnitude(ConstRow x) {
  Pack most(0.0);
  for (Index j = 0; j < x.packs(); ++j) most = xsimd::max(most, xsimd::abs(x[j]));
  return fold_lanes(most, [](double a, double b) { return std::max(a, b); });
}

inline void set_zero(Row x) {
  x.assign([](Index) { return Pack(0.0); });
}

inline void scale(Row x, double factor) {
  x.assign([=](Index j) { return factor * x[j]; });
}

// x += factor y
inline void add_multiple(Row x, double factor, ConstRow y) {
  x.assign([=](Index j) { return xsimd::fma(Pack(factor), y[j], x[j]); });
}

// The first `count` coordinates of x. The rest of their last line must be zero.
inline Row leading(Row x, Index count) { return {x.data(), count}; }

// Room for a matrix of up to n by n. Symmetric and triangular ones use the upper triangle.
inline Points square_matrix(Index n) { return {n, padded(n)}; }

// C = keep C + the sum of weights[i] y[i] y[i]^T, on the leading block of this size.
void add_outer_products(Points& c, Index size, double keep, const Points& y,
                        std::span<const double> weights);

// Cholesky's factor of a leading block: C = U^T U. False if C is singular to working precision.
bool factorise(const Points& c, Index size, Points& u);

// y[i] = U^T z[i], for every row of z.
void multiply_transposed(const Points& u, const Points& z, Points& y);

// These replace x by U^-T x and by C^-1 x, on the leading block of x's dimension.
void solve_transposed(const Points& u, Row x);
void solve_transposed(const Points& u, Points& x);
void solve_factorised(const Points& u, Row x);

}  // namespace skerry
