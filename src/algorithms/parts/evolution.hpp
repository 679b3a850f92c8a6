// What the differential evolutions with a shrinking population share.
#pragma once

#include <cmath>

#include "core/score_scale.hpp"
#include "skerry/algorithms/search.hpp"

namespace skerry {

inline constexpr Index kFinalPopulation = 4;

// So many members for each variable, but no more than fit in about 32 MB.
inline Index first_population(Index per_variable, Index dimension) {
  return std::min(per_variable * dimension, std::max<Index>(40, (1 << 22) / dimension));
}

inline double shrunk_size(Index first, Index last, double progress) {
  return static_cast<double>(first) + static_cast<double>(last - first) * progress;
}

// The lanes of pack j that a binomial crossover takes from the mutant.
inline Mask crossed(Pack uniform, double rate, Index forced, Index j) {
  return (uniform < Pack(rate)) | (lane_indices(j) == Pack(static_cast<double>(forced)));
}

// Gains only serve as weights, which can be as small as any normal number.
inline ScoreScale scale_for_gains(const Population& members) {
  return ScoreScale::of(members.f, std::numeric_limits<double>::min());
}

// The sum of w s^2 over the sum of w s.
struct LehmerMean {
  double squares = 0.0;
  double sum = 0.0;

  void add(double weight, double s) {
    squares += weight * s * s;
    sum += weight * s;
  }
  double value_or(double otherwise) const { return sum > 0.0 ? squares / sum : otherwise; }
};

}  // namespace skerry
