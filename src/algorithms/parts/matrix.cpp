#include "algorithms/parts/matrix.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

namespace skerry {
namespace {

// Rows computed together: enough independent sums to keep the multipliers busy.
constexpr Index kBlock = kLine;
constexpr double kLeastPivot = 1e-15;

Index packs_of(Index size) { return padded(size) / kLanes; }

// Pack j of the sum over i < k of U(i, k) U[i].
Pack sum_above(const Points& u, Index k, Index j) {
  std::array<Pack, 4> sums;
  sums.fill(Pack(0.0));
  Index i = 0;
  for (; i + 4 <= k; i += 4) {
    for (Index r = 0; r < 4; ++r) sums[r] = xsimd::fma(Pack(u[i + r](k)), u[i + r][j], sums[r]);
  }
  for (; i < k; ++i) sums[0] = xsimd::fma(Pack(u[i](k)), u[i][j], sums[0]);
  return (sums[0] + sums[1]) + (sums[2] + sums[3]);
}

// Solves for coordinate k of U^-T x, and takes its share out of the later ones.
void eliminate(const Points& u, Index k, Row x) {
  const double solved = x(k) / u[k](k);
  for (Index j = k / kLanes; j < x.packs(); ++j) x[j] = xsimd::fnma(Pack(solved), u[k][j], x[j]);
  set_coordinate(x, k, solved);
}

}  // namespace

void add_outer_products(Points& c, Index size, double keep, const Points& y,
                        std::span<const double> weights) {
  for (Index first = 0; first < size; first += kBlock) {
    for (Index j = first / kLanes; j < packs_of(size); ++j) {
      std::array<Pack, kBlock> sums;
      for (Index r = 0; r < kBlock; ++r) sums[r] = keep == 0.0 ? Pack(0.0) : keep * c[first + r][j];
      for (Index i = 0; i < std::ssize(weights); ++i) {
        const Pack weighted = weights[i] * y[i][j];
        const double* factors = y[i].data() + first;
        for (Index r = 0; r < kBlock; ++r) {
          sums[r] = xsimd::fma(Pack(factors[r]), weighted, sums[r]);
        }
      }
      for (Index r = 0; r < kBlock; ++r) c[first + r][j] = sums[r];
    }
  }
}

bool factorise(const Points& c, Index size, Points& u) {
  for (Index k = 0; k < size; ++k) {
    const Row row = u[k];
    for (Index j = k / kLanes; j < packs_of(size); ++j) row[j] = c[k][j] - sum_above(u, k, j);
    if (!(row(k) > kLeastPivot * c[k](k))) return false;
    const double factor = 1.0 / std::sqrt(row(k));
    for (Index j = k / kLanes; j < packs_of(size); ++j) {
      row[j] = xsimd::select(lanes_below(size, j) & ~lanes_below(k, j), factor * row[j], Pack(0.0));
    }
  }
  return true;
}

void multiply_transposed(const Points& u, const Points& z, Points& y) {
  const Index n = z.dimension();
  for (Index first = 0; first < z.size(); first += kBlock) {
    std::array<Index, kBlock> rows;  // a short last block repeats the last row
    for (Index r = 0; r < kBlock; ++r) rows[r] = std::min(first + r, z.size() - 1);
    for (Index j = 0; j < packs_of(n); ++j) {
      std::array<Pack, kBlock> sums;
      sums.fill(Pack(0.0));
      for (Index k = 0; k < std::min(n, (j + 1) * kLanes); ++k) {
        const Pack column = u[k][j];
        for (Index r = 0; r < kBlock; ++r) {
          sums[r] = xsimd::fma(Pack(z[rows[r]](k)), column, sums[r]);
        }
      }
      for (Index r = 0; r < kBlock; ++r) y[rows[r]][j] = sums[r];
    }
  }
}

void solve_transposed(const Points& u, Row x) {
  for (Index k = 0; k < x.dimension(); ++k) eliminate(u, k, x);
}

// Each step of a row waits for a division, so a few rows take turns.
void solve_transposed(const Points& u, Points& x) {
  for (Index first = 0; first < x.size(); first += kBlock) {
    const Index end = std::min(first + kBlock, x.size());
    for (Index k = 0; k < x.dimension(); ++k) {
      for (Index i = first; i < end; ++i) eliminate(u, k, x[i]);
    }
  }
}

void solve_factorised(const Points& u, Row x) {
  solve_transposed(u, x);
  for (Index k = x.dimension() - 1; k >= 0; --k) {
    const double given = x(k);
    set_coordinate(x, k, 0.0);
    Pack known(0.0);
    for (Index j = k / kLanes; j < x.packs(); ++j) known = xsimd::fma(u[k][j], x[j], known);
    set_coordinate(x, k, (given - sum_lanes(known)) / u[k](k));
  }
}

}  // namespace skerry
