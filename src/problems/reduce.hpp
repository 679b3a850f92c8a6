#pragma once

#include <functional>
#include <utility>

#include "skerry/core/simd.hpp"

namespace skerry {

// As lanes_below(count, 0) for a count within one pack, but from a table: this runs for every
// point.
inline Mask first_lanes(Index count) {
  static constexpr std::array<double, 2 * kLine> kEdge{1, 1, 1, 1, 1, 1, 1, 1};
  return Pack::load_unaligned(&kEdge[kLine - count]) > Pack(0.0);
}

// Combines term(j) over the first `count` coordinates, lane by lane.
template <class Combine, class Term>
[[gnu::always_inline]] inline Pack fold(Index count, double neutral, Combine combine, Term term) {
  const Index whole = count / kLanes;
  Pack total(neutral);
  for (Index j = 0; j < whole; ++j) total = combine(total, term(j));
  if (whole * kLanes == count) return total;
  return combine(total,
                 xsimd::select(first_lanes(count - whole * kLanes), term(whole), Pack(neutral)));
}

template <class Term>
[[gnu::always_inline]] inline double sum(Index count, Term term) {
  return sum_lanes(fold(count, 0.0, std::plus(), term));
}

template <class Term>
[[gnu::always_inline]] inline double product(Index count, Term term) {
  return fold_lanes(fold(count, 1.0, std::multiplies(), term), std::multiplies());
}

// The lanes of `a` from its second on, then the first of `b`. Cheaper than an unaligned load, which
// straddles two cache lines.
inline Pack one_later(Pack a, Pack b) {
  return [&]<std::size_t... kLane>(std::index_sequence<kLane...>) {
    return Pack(__builtin_shufflevector(a.data, b.data, (kLane + 1)...));
  }
  (std::make_index_sequence<kLanes>());
}

inline Pack square(Pack x) { return x * x; }

}  // namespace skerry
