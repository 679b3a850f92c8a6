// Vector algebra on padded rows, whose padding must be zero.
#pragma once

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

}  // namespace skerry
