#pragma once

#include <functional>

#include "skerry/core/simd.hpp"

namespace skerry {

// Combines term(j) over the first `count` coordinates, lane by lane.
template <class Combine, class Term>
[[gnu::always_inline]] inline Pack fold(Index count, double neutral, Combine combine, Term term) {
  const Index whole = count / kLanes;
  Pack total(neutral);
  for (Index j = 0; j < whole; ++j) total = combine(total, term(j));
  if (whole * kLanes == count) return total;
  return combine(total, xsimd::select(lanes_below(count, whole), term(whole), Pack(neutral)));
}

template <class Term>
[[gnu::always_inline]] inline double sum(Index count, Term term) {
  return sum_lanes(fold(count, 0.0, std::plus(), term));
}

template <class Term>
[[gnu::always_inline]] inline double product(Index count, Term term) {
  return fold_lanes(fold(count, 1.0, std::multiplies(), term), std::multiplies());
}

inline Pack square(Pack x) { return x * x; }

}  // namespace skerry
