#include "models/dense.hpp"

#include <algorithm>
#include <cmath>

namespace skerry::dense {
namespace {

// Register tiles: AVX-512 has 32 vector registers, and the others at least 16.
constexpr int kTileRows = kLanes == 8 ? 8 : 4;
constexpr int kTilePacks = 3;
constexpr int kDotRows = kLanes == 8 ? 4 : 3;

// Cache blocks: kDepth rows of a tile's width stay in level 1, kDepth by kBand numbers in level 2.
constexpr Index kDepth = 128;
constexpr Index kBand = 384;
constexpr Index kPanel = 48;

template <int Rows, int Packs>
void multiply_tile(Tile c, Into into, Left a, ConstTile b) {
  Pack sums[Rows][Packs];
#pragma GCC unroll 24
  for (int t = 0; t < Rows * Packs; ++t) sums[t / Packs][t % Packs] = Pack(0.0);
  for (Index k = 0; k < b.rows; ++k) {
    const Pack* right = b.packs(k);
#pragma GCC unroll 8
    for (int i = 0; i < Rows; ++i) {
      const Pack left(a.data[i * a.row_step + k * a.depth_step]);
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

// Walks down a strip of c that is `Packs` wide, in tiles as tall as fit.
template <int Packs, int Rows = kTileRows>
void multiply_strip(Tile c, Into into, Left a, ConstTile b) {
  for (; c.rows >= Rows; c = c.band(Rows, c.rows - Rows), a.data += Rows * a.row_step) {
    multiply_tile<Rows, Packs>(c, into, a, b);
  }
  if constexpr (Rows > 1) multiply_strip<Packs, Rows / 2>(c, into, a, b);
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

// How many of a band's rows, from row `first`, a strip that ends before column `end` needs.
Index rows_needed(Shape shape, Index first, Index height, Index end) {
  return shape == Shape::kFull ? height : std::clamp<Index>(end - first, 0, height);
}

// Where recursion cuts n > kLine rows: near the middle, at a whole tile or cache line.
Index cut(Index n) {
  const Index step = n > 96 ? 24 : kLine;
  return ceil_div(n / 2, step) * step;
}

bool factor_small(Tile a) {
  for (Index i = 0; i < a.rows; ++i) {
    if (!(a(i, i) > 0.0)) return false;
    const double root = std::sqrt(a(i, i));
    const double inverse = 1.0 / root;
    a(i, i) = root;
    for (Index j = i + 1; j < a.rows; ++j) a(i, j) *= inverse;
    for (Index k = i + 1; k < a.rows; ++k) {
      for (Index j = k; j < a.rows; ++j) a(k, j) -= a(i, k) * a(i, j);
    }
  }
  return true;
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
  constexpr Index kWidth = kTilePacks * kLanes;
  if (b.rows == 0 && into == Into::kSet) fill(c, 0.0);
  for (Index k = 0; k < b.rows; k += kDepth) {
    const Into now = k > 0 && into == Into::kSet ? Into::kAdd : into;
    for (Index i = 0; i < c.rows; i += kBand) {
      const Left band{a.data + i * a.row_step + k * a.depth_step, a.row_step, a.depth_step};
      for (Index j = 0; j < c.columns; j += kWidth) {
        const Index width = std::min(kWidth, c.columns - j);
        const Index height = rows_needed(shape, i, std::min(kBand, c.rows - i), j + width);
        const auto strip = width > 2 * kLanes ? multiply_strip<3>
                           : width > kLanes   ? multiply_strip<2>
                                              : multiply_strip<1>;
        strip(c.part(i, j, height, width), now, band,
              b.part(k, j, std::min(kDepth, b.rows - k), width));
      }
    }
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

bool factor(Tile a) {
  if (a.rows <= kLine) return factor_small(a);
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

void solve_transposed(ConstTile u, std::span<double> b) {
  const Index n = std::ssize(b);
  for (Index i = 0; i < n; ++i) {
    const double x = b[i] /= u(i, i);
    for (Index j = i + 1; j < n; ++j) b[j] -= x * u(i, j);
  }
}

void solve(ConstTile u, std::span<double> b) {
  for (Index i = std::ssize(b) - 1; i >= 0; --i) {
    const std::span<const double> known = b.subspan(i + 1);
    b[i] = (b[i] - dot({&u(i, i) + 1, known.size()}, known)) / u(i, i);
  }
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

// Several sums side by side, as one would wait for each multiply-add in turn.
double dot(std::span<const double> a, std::span<const double> b) {
  const Index count = std::ssize(a);
  const auto add = [&](Pack& sum, Index i) {
    sum = xsimd::fma(Pack::load_unaligned(&a[i]), Pack::load_unaligned(&b[i]), sum);
  };
  std::array<Pack, 4> sums{0.0, 0.0, 0.0, 0.0};
  Index i = 0;
  for (; i + 4 * kLanes <= count; i += 4 * kLanes) {
    for (Index k = 0; k < 4; ++k) add(sums[k], i + k * kLanes);
  }
  for (; i + kLanes <= count; i += kLanes) add(sums[0], i);
  double sum = sum_lanes((sums[0] + sums[1]) + (sums[2] + sums[3]));
  for (; i < count; ++i) sum += a[i] * b[i];
  return sum;
}

}  // namespace skerry::dense
