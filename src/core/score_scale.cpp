#include "core/score_scale.hpp"

#include <algorithm>
#include <cmath>

namespace skerry {
namespace {

constexpr double kHuge = 1e100;
constexpr double kTiny = 1e-100;

// Huge numbers are judged by the best, so that a penalty of 1e300 leaves the rest alone. Tiny ones
// stay tiny, so that a rule such as 1 / (1 + f) sees no jump as a search converges on zero.
double factor_for(std::span<const Score> f, double Score::*part, double tiny) {
  double largest = 0.0;
  double best = kInfinity;
  for (const Score score : f) {
    if (score.failed() || score.*part == 0.0) continue;
    largest = std::max(largest, std::abs(score.*part));
    best = std::min(best, score.*part);
  }
  if (largest == 0.0) return 1.0;
  if (largest < tiny) return std::ldexp(1.0, std::ilogb(kTiny) - std::ilogb(largest));
  return std::abs(best) > kHuge ? std::ldexp(2.0, -std::ilogb(best)) : 1.0;
}

}  // namespace

ScoreScale ScoreScale::of(std::span<const Score> f, double tiny) {
  const auto extreme = [](double x) {
    return static_cast<Index>((std::abs(x) > kHuge) | ((std::abs(x) < kTiny) & (x != 0.0)));
  };
  Index extremes = 0;  // counted in vector instructions, as this runs in every generation
  for (const Score score : f) extremes += extreme(score.violation) + extreme(score.value);
  if (extremes == 0) return {};
  return {factor_for(f, &Score::violation, tiny), factor_for(f, &Score::value, tiny)};
}

}  // namespace skerry
