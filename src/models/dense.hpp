#pragma once

#include "data/matrix.hpp"

// The few dense kernels that the models spend their time in. Every element is one chain of
// multiply-adds in a fixed order, so a case's result depends neither on its place in a batch nor
// on the machine's caches or threads, which a BLAS does not promise.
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

// c += a b', where the padding of a is zero and that of b is finite.
void add_row_products(Tile c, ConstTile a, ConstTile b, Shape shape = Shape::kFull);

// Replaces the upper triangle of a with U, where a = U'U. False unless a is positive definite.
bool factor(Tile a);

// b = inverse(U') b
void solve_transposed(ConstTile u, Tile b);
void solve_transposed(ConstTile u, std::span<double> b);
// b = inverse(U) b
void solve(ConstTile u, std::span<double> b);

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
