#pragma once

#include <array>
#include <numbers>
#include <xsimd/xsimd.hpp>

#include "skerry/core/types.hpp"

namespace skerry {

// As many doubles as one vector instruction handles.
using Pack = xsimd::batch<double>;
using Mask = xsimd::batch_bool<double>;
inline constexpr Index kLanes = Pack::size;

// Rows are padded to a cache line, so that layouts and random draws are alike on every CPU.
inline constexpr Index kLine = 8;
inline constexpr Index kPacksPerLine = kLine / kLanes;

constexpr Index padded(Index count) { return ceil_div(count, kLine) * kLine; }

// 0, 1, 2, ... plus the index of pack j's first coordinate.
inline Pack lane_indices(Index j = 0) {
  alignas(64) static constexpr std::array<double, kLine> kRamp{0, 1, 2, 3, 4, 5, 6, 7};
  return Pack::load_aligned(kRamp.data()) + static_cast<double>(j * kLanes);
}

// The lanes of pack j that hold one of the first `count` coordinates.
inline Mask lanes_below(Index count, Index j) {
  return lane_indices(j) < Pack(static_cast<double>(count));
}

inline std::array<double, kLanes> lanes_of(Pack x) {
  std::array<double, kLanes> lanes;
  x.store_unaligned(lanes.data());
  return lanes;
}

// Combines the lanes pairwise, always in the same order.
template <class Combine>
double fold_lanes(Pack x, Combine combine) {
  auto lanes = lanes_of(x);
  for (Index half = kLanes / 2; half > 0; half /= 2) {
    for (Index i = 0; i < half; ++i) lanes[i] = combine(lanes[i], lanes[i + half]);
  }
  return lanes[0];
}

inline double sum_lanes(Pack x) {
#if XSIMD_VERSION_MAJOR >= 9
  return xsimd::reduce_add(x);
#else
  return xsimd::hadd(x);
#endif
}

// sin(pi r) for |r| <= 1/2, by its Taylor series economised to nine terms, which errs by under
// 1e-18 before rounding. Summing alternate terms apart halves the chain that a result waits for.
inline Pack sin_half_turn(Pack r) {
  static constexpr std::array<double, 9> kSeries = {
      3.141592653589793,      -5.167712780049969,      2.5501640398773007,
      -0.599264529318946,     0.08214588657312355,     -0.007370430506093225,
      0.00046629981702308817, -2.1903499125519212e-05, 7.697847275590284e-07};
  const Pack r2 = r * r;
  const Pack r4 = r2 * r2;
  Pack even(kSeries[8]);
  Pack odd(kSeries[7]);
  for (int k = 6; k >= 0; k -= 2) even = xsimd::fma(even, r4, Pack(kSeries[k]));
  for (int k = 5; k >= 1; k -= 2) odd = xsimd::fma(odd, r4, Pack(kSeries[k]));
  return xsimd::fma(odd, r2, even) * r;
}

// cos(2 pi t) and sin(2 pi t), to about 1e-15 absolute. Unlike xsimd's cos and sin, a lane's
// result never depends on the other lanes.
inline Pack cos_turns(Pack t) {
  const Pack s = sin_half_turn(t - xsimd::nearbyint(t));
  return xsimd::fnma(s + s, s, Pack(1.0));
}

inline Pack sin_turns(Pack t) {
  const Pack r = 2.0 * (t - xsimd::nearbyint(t));
  return sin_half_turn(xsimd::max(xsimd::min(r, 1.0 - r), -1.0 - r));
}

}  // namespace skerry
