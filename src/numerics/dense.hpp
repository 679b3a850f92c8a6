#pragma once

#include "numerics/matrix.hpp"

// The few dense kernels that searches and models spend their time in. They never allocate, and
// each element is summed in a fixed order, so it depends neither on its place in a batch nor on the
// machine's caches. docs/performance.md measures them beside Eigen.
namespace skerry::dense {

// The left operand of a product. It is read a number at a time, so it may have any layout.
struct Left {
  const double* data;
  Index row_step;
  Index depth_step;

  static Left plain(ConstTile a) { return {a.data, a.stride, 1}; }
  static Left transposed(ConstTile a) { return {a.data, 1, a.stride}; }
  static Left row(std::span<const double> a) { return {a.data(), 0, 1}; }
};

enum class Into { kSet, kAdd, kSubtract };
// kUpper may leave anything below the diagonal.
enum class Shape { kFull, kUpper };

// c = a b, c += a b or c -= a b.
void multiply(Tile c, Into into, Left a, ConstTile b, Shape shape = Shape::kFull);

// c = keep c + a b, with each sum in one chain however long, where `multiply` sums in blocks.
void multiply_unblocked(Tile c, double keep, Left a, ConstTile b);

// The upper triangle of c = keep c + the sum of weights[i] y[i] y[i]', over rows of y.
void add_outer_products(Tile c, double keep, ConstTile y, std::span<const double> weights);

// c = a U, for an upper triangular U.
void multiply_triangular(Tile c, Left a, ConstTile u);

// c += a b', where the padding of a is zero and that of b is finite.
void add_row_products(Tile c, ConstTile a, ConstTile b, Shape shape = Shape::kFull);

// Cholesky's factor: replaces the upper triangle of a with U, where a = U'U. False unless a is
// positive definite to working precision.
bool factor(Tile a);
// Its inner step, which suits up to a hundred rows. It may leave a as it is.
bool factor_unblocked(ConstTile a, Tile u);

// b = inverse(U') b
void solve_transposed(ConstTile u, Tile b);
// For each row x of b: x = inverse(U') x, x = inverse(U) x, and x = inverse(U'U) x.
void substitute_forward(ConstTile u, Tile b);
void substitute_back(ConstTile u, Tile b);
void solve_factored(ConstTile u, Tile b);

// v = inverse(U'), which is lower triangular. Its upper triangle must be zero already.
void invert_factor(ConstTile u, Tile v);
// The upper triangle of v'v, for such a v.
void square_lower(ConstTile v, Tile c);

// Copies the upper triangle over the lower.
void mirror(Tile a);
void fill(Tile a, double value);
void zero_padding(Tile a);
// out(0, j) = the sum of squares of column j.
void column_squares(ConstTile a, Tile out);

double dot(std::span<const double> a, std::span<const double> b);

}  // namespace skerry::dense
