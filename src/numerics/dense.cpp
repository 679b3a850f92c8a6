#include "numerics/dense.hpp"

#include <Eigen/Core>
#include <algorithm>
#include <cmath>

namespace skerry::dense {
namespace {

// Register tiles: AVX-512 has 32 vector registers, and the others at least 16.
constexpr int kTileRows = kLanes == 8 ? 8 : 4;
constexpr int kTilePacks = 3;
constexpr Index kWidth = kTilePacks * kLanes;
constexpr int kDotRows = kLanes == 8 ? 4 : 3;

// Cache blocks: kDepth rows of a tile's width stay in level 1, kDepth by kBand numbers in level 2.
constexpr Index kDepth = 128;
constexpr Index kBand = 384;
constexpr Index kPanel = 48;

constexpr double kLeastPivot = 1e-15;

template <int Rows, int Packs>
[[gnu::noinline]] void multiply_tile(const Tile& strip, Index row, Into into, double keep,
                                     const Left& a, const ConstTile& b) {
  const Tile c = strip.band(row, Rows);
  const double* factors = a.data + row * a.row_step;
  Pack sums[Rows][Packs];
#pragma GCC unroll 24
  for (int t = 0; t < Rows * Packs; ++t) {
    sums[t / Packs][t % Packs] = keep == 0.0 ? Pack(0.0) : keep * c.packs(t / Packs)[t % Packs];
  }
  for (Index k = 0; k < b.rows; ++k) {
    const Pack* right = b.packs(k);
#pragma GCC unroll 8
    for (int i = 0; i < Rows; ++i) {
      const Pack left(factors[i * a.row_step + k * a.depth_step]);
#pragma GCC unroll 3
      for (int j = 0; j < Packs; ++j) sums[i][j] = xsimd::fma(left, right[j], sums[i][j]);
    }
  }
  const Pack sign(into == Into::kSubtract ? -1.0 : 1.0);
#pragma GCC unroll 24
  for (int t = 0; t < Rows * Packs; ++t) {
    Pack& out = c.packs(t / Packs)[t % Packs];
    const Pack sum = sums[t / Packs][t % Packs];
    out = into == Into::kSet ? sum : xsimd::fma(sign, sum, out);
  }
}

// Walks down a strip of c that is up to `Packs` wide, in tiles as tall as fit. It is inlined and
// takes references, as calls and copies would cost as much as a small product.
template <int Packs = kTilePacks, int Rows = kTileRows>
[[gnu::always_inline]] inline void multiply_strip(const Tile& c, Into into, double keep,
                                                  const Left& a, const ConstTile& b,
                                                  Index row = 0) {
  if constexpr (Packs > 1 && Rows == kTileRows) {
    if (c.packs() < Packs) return multiply_strip<Packs - 1>(c, into, keep, a, b);
  }
  for (; row + Rows <= c.rows; row += Rows) multiply_tile<Rows, Packs>(c, row, into, keep, a, b);
  if constexpr (Rows > 1) {
    multiply_strip<Packs, (Rows > 4 ? Rows - 2 : Rows / 2)>(c, into, keep, a, b, row);
  }
}

template <int Rows, int Columns>
void add_dot_tile(Tile c, ConstTile a, ConstTile b) {
  Pack sums[Rows][Columns];
#pragma GCC unroll 16
  for (int t = 0; t < Rows * Columns; ++t) sums[t / Columns][t % Columns] = Pack(0.0);
  for (Index k = 0; k < a.packs(); ++k) {
#pragma GCC unroll 16
    for (int t = 0; t < Rows * Columns; ++t) {
      Pack& sum = sums[t / Columns][t % Columns];
      sum = xsimd::fma(a.packs(t / Columns)[k], b.packs(t % Columns)[k], sum);
    }
  }
#pragma GCC unroll 16
  for (int t = 0; t < Rows * Columns; ++t) {
    c(t / Columns, t % Columns) += sum_lanes(sums[t / Columns][t % Columns]);
  }
}

template <int Columns, int Rows = kDotRows>
void add_dot_strip(Tile c, ConstTile a, ConstTile b) {
  for (; c.rows >= Rows; c = c.band(Rows, c.rows - Rows), a = a.band(Rows, a.rows - Rows)) {
    add_dot_tile<Rows, Columns>(c, a, b);
  }
  if constexpr (Rows > 1) add_dot_strip<Columns, Rows / 2>(c, a, b);
}

// Of the next strip. Two strips of two packs are quicker than one of three and one of one.
Index strip_width(Index columns_left) {
  return ceil_div(columns_left, kLanes) == 4 ? 2 * kLanes : std::min(kWidth, columns_left);
}

// How many of a band's rows, from row `first`, a strip that ends before column `end` needs.
Index rows_needed(Shape shape, Index first, Index height, Index end) {
  return shape == Shape::kFull ? height : std::clamp<Index>(end - first, 0, height);
}

// Where recursion cuts n > kLine rows: near the middle, at a whole tile or cache line.
Index cut(Index n) {
  const Index step = n > 96 ? 24 : kLine;
  return ceil_div(n / 2, step) * step;
}

// Pack j of the sum over i < k of U(i, k) U[i].
Pack sum_above(ConstTile u, Index k, Index j) {
  std::array<Pack, 4> sums{0.0, 0.0, 0.0, 0.0};
  const auto add = [&](Pack& sum, Index i) { sum = xsimd::fma(Pack(u(i, k)), u.packs(i)[j], sum); };
  Index i = 0;
  for (; i + 4 <= k; i += 4) {
    for (Index r = 0; r < 4; ++r) add(sums[r], i + r);
  }
  for (; i < k; ++i) add(sums[0], i);
  return (sums[0] + sums[1]) + (sums[2] + sums[3]);
}

template <int Rows = kLine>
void solve_small(ConstTile u, Tile b) {
  if constexpr (Rows > 1) {
    if (b.rows < Rows) return solve_small<Rows - 1>(u, b);
  }
  double inverse[Rows];
  for (int i = 0; i < Rows; ++i) inverse[i] = 1.0 / u(i, i);
  for (Index j = 0; j < b.packs(); ++j) {
    Pack x[Rows];
#pragma GCC unroll 8
    for (int i = 0; i < Rows; ++i) {
      x[i] = b.packs(i)[j];
#pragma GCC unroll 8
      for (int k = 0; k < i; ++k) x[i] = xsimd::fnma(Pack(u(k, i)), x[k], x[i]);
      b.packs(i)[j] = x[i] *= inverse[i];
    }
  }
}

}  // namespace

void multiply(Tile c, Into into, Left a, ConstTile b, Shape shape) {
  if (b.rows == 0 && into == Into::kSet) fill(c, 0.0);
  for (Index k = 0; k < b.rows; k += kDepth) {
    const Into now = k > 0 && into == Into::kSet ? Into::kAdd : into;
    for (Index i = 0; i < c.rows; i += kBand) {
      const Left band{a.data + i * a.row_step + k * a.depth_step, a.row_step, a.depth_step};
      for (Index j = 0; j < c.columns; j += kWidth) {
        const Index width = std::min(kWidth, c.columns - j);
        const Index height = rows_needed(shape, i, std::min(kBand, c.rows - i), j + width);
        multiply_strip(c.part(i, j, height, width), now, 0.0, band,
                       b.part(k, j, std::min(kDepth, b.rows - k), width));
      }
    }
  }
}

void multiply_unblocked(Tile c, double keep, Left a, ConstTile b) {
  for (Index j = 0, width = 0; j < c.columns; j += width) {
    width = strip_width(c.columns - j);
    multiply_strip(c.strip(j, width), Into::kSet, keep, a, b.strip(j, width));
  }
}

void add_outer_products(Tile c, double keep, ConstTile y, std::span<const double> weights) {
  alignas(64) std::array<double, kDepth * kWidth> space;
  for (Index first = 0; first < std::ssize(weights); first += kDepth, keep = 1.0) {
    const ConstTile some = y.band(first, std::min(kDepth, std::ssize(weights) - first));
    for (Index j = 0, width = 0; j < c.columns; j += width) {
      width = strip_width(c.columns - j);
      const Tile weighted{space.data(), some.rows, width, kWidth};
      for (Index i = 0; i < some.rows; ++i) {
        for (Index p = 0; p < weighted.packs(); ++p) {
          weighted.packs(i)[p] = weights[first + i] * some.packs(i)[j / kLanes + p];
        }
      }
      multiply_strip(c.part(0, j, std::min(c.rows, padded(j + width)), width), Into::kSet, keep,
                     Left::transposed(some), weighted);
    }
  }
}

void multiply_triangular(Tile c, Left a, ConstTile u) {
  for (Index j = 0, width = 0; j < c.columns; j += width) {
    width = strip_width(c.columns - j);
    multiply_strip(c.strip(j, width), Into::kSet, 0.0, a, u.part(0, j, j + width, width));
  }
}

void add_row_products(Tile c, ConstTile a, ConstTile b, Shape shape) {
  for (Index i = 0; i < a.rows; i += kDepth) {
    for (Index j = 0, width = 0; j < b.rows; j += width) {
      width = b.rows - j >= kDotRows ? kDotRows : std::min<Index>(2, b.rows - j);
      const Index height = rows_needed(shape, i, std::min(kDepth, a.rows - i), j + width);
      const auto strip = width == kDotRows ? add_dot_strip<kDotRows>
                         : width == 2      ? add_dot_strip<2>
                                           : add_dot_strip<1>;
      strip(c.part(i, j, height, width), a.band(i, height), b.band(j, width));
    }
  }
}

bool factor_unblocked(ConstTile a, Tile u) {
  for (Index k = 0; k < a.rows; ++k) {
    const double least = kLeastPivot * a(k, k);
    Pack* row = u.packs(k);
    for (Index j = k / kLanes; j < a.packs(); ++j) row[j] = a.packs(k)[j] - sum_above(u, k, j);
    if (!(u(k, k) > least)) return false;
    const double factor = 1.0 / std::sqrt(u(k, k));
    for (Index j = k / kLanes; j < a.packs(); ++j) {
      const Mask inside = lanes_below(a.rows, j) & ~lanes_below(k, j);
      row[j] = xsimd::select(inside, factor * row[j], Pack(0.0));
    }
  }
  return true;
}

bool factor(Tile a) {
  if (a.rows <= kPanel) return factor_unblocked(a, a);
  const Index top = cut(a.rows);
  const Index rest = a.rows - top;
  const Tile corner = a.part(0, 0, top, top);
  const Tile side = a.part(0, top, top, rest);
  const Tile remainder = a.part(top, top, rest, rest);
  if (!factor(corner)) return false;
  solve_transposed(corner, side);
  multiply(remainder, Into::kSubtract, Left::transposed(side), side, Shape::kUpper);
  return factor(remainder);
}

void solve_transposed(ConstTile u, Tile b) {
  if (b.rows <= kLine) return solve_small(u, b);
  const Index top = cut(b.rows);
  const Index rest = b.rows - top;
  solve_transposed(u, b.band(0, top));
  multiply(b.band(top, rest), Into::kSubtract, Left::transposed(u.part(0, top, top, rest)),
           b.band(0, top));
  solve_transposed(u.part(top, top, rest, rest), b.band(top, rest));
}

// Each step of a row waits for a division, so a few rows take turns.
void substitute_forward(ConstTile u, Tile b) {
  for (Index first = 0; first < b.rows; first += kLine) {
    for (Index k = 0; k < b.columns; ++k) {
      for (Index i = first; i < std::min(first + kLine, b.rows); ++i) {
        const Row x(&b(i, 0), b.columns);
        const double solved = x(k) / u(k, k);
        for (Index j = k / kLanes; j < b.packs(); ++j) {
          x[j] = xsimd::fnma(Pack(solved), u.packs(k)[j], x[j]);
        }
        set_coordinate(x, k, solved);
      }
    }
  }
  if (b.columns > 0) zero_padding(b);
}

void substitute_back(ConstTile u, Tile b) {
  const auto lower =
      Eigen::MatrixXd::Map(u.data, b.columns, b.columns, Eigen::OuterStride<>(u.stride));
  for (Index i = 0; i < b.rows; ++i) {
    lower.transpose().triangularView<Eigen::Upper>().solveInPlace(
        Eigen::VectorXd::Map(&b(i, 0), b.columns));
  }
}

void solve_factored(ConstTile u, Tile b) {
  substitute_forward(u, b);
  substitute_back(u, b);
}

void invert_factor(ConstTile u, Tile v) {
  for (Index j = 0; j < v.rows; j += kPanel) {
    const Index rest = v.rows - j;
    const Tile panel = v.part(j, j, rest, std::min(kPanel, rest));
    fill(panel, 0.0);
    for (Index i = 0; i < panel.columns; ++i) panel(i, i) = 1.0;
    solve_transposed(u.part(j, j, rest, rest), panel);
  }
}

void square_lower(ConstTile v, Tile c) {
  for (Index j = 0; j < v.rows; j += kPanel) {
    const ConstTile below = v.band(j, v.rows - j);
    const Index width = std::min(kPanel, below.rows);
    multiply(c.part(0, j, j + width, width), Into::kSet, Left::transposed(below),
             below.strip(j, width));
  }
}

void mirror(Tile a) {
  for (Index i = 1; i < a.rows; ++i) {
    for (Index j = 0; j < i; ++j) a(i, j) = a(j, i);
  }
}

void fill(Tile a, double value) {
  for (Index i = 0; i < a.rows; ++i) std::fill_n(a.packs(i), a.packs(), Pack(value));
}

void zero_padding(Tile a) {
  const Index last = a.packs() - 1;
  const Mask inside = lanes_below(a.columns, last);
  for (Index i = 0; i < a.rows; ++i) {
    a.packs(i)[last] = xsimd::select(inside, a.packs(i)[last], Pack(0.0));
  }
}

void column_squares(ConstTile a, Tile out) {
  fill(out, 0.0);
  Pack* sums = out.packs(0);
  for (Index i = 0; i < a.rows; ++i) {
    const Pack* row = a.packs(i);
    for (Index j = 0; j < a.packs(); ++j) sums[j] = xsimd::fma(row[j], row[j], sums[j]);
  }
}

double dot(std::span<const double> a, std::span<const double> b) {
  return Eigen::VectorXd::Map(a.data(), std::ssize(a))
      .dot(Eigen::VectorXd::Map(b.data(), std::ssize(a)));
}

}  // namespace skerry::dense
