#pragma once

#include <bit>
#include <numbers>

#include "skerry/core/simd.hpp"

namespace skerry {

// exp(-a) to about 1e-14 relative, with a held in [-100, 100]. That keeps products of results clear
// of the slow subnormal numbers, and leaves out the special cases that double the cost of xsimd's.
inline Pack exp_minus(Pack a) {
  static constexpr auto kSeries = [] {
    std::array<double, 12> series{1.0};
    for (int k = 1; k < 12; ++k) series[k] = series[k - 1] * std::numbers::ln2 / k;
    return series;
  }();
  // Adding this leaves the nearest whole number, plus the exponent's bias, in the low bits.
  const Pack shifter(0x1.8p52 + 1023.0);
  const Pack held = xsimd::min(xsimd::max(a, Pack(-100.0)), Pack(100.0));
  const Pack minus_log2e(-std::numbers::log2e);
  const Pack shifted = xsimd::fma(held, minus_log2e, shifter);
  const Pack fraction = xsimd::fma(held, minus_log2e, shifter - shifted);
  Pack sum(kSeries[11]);
  for (int k = 10; k >= 0; --k) sum = xsimd::fma(sum, fraction, Pack(kSeries[k]));
  using Words = xsimd::batch<std::uint64_t>;
  return sum * std::bit_cast<Pack>(std::bit_cast<Words>(shifted) << 52);
}

inline Pack sigmoid(Pack a) { return 1.0 / (1.0 + exp_minus(a)); }

}  // namespace skerry
