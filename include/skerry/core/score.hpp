#pragma once

#include <span>
#include <vector>

#include "skerry/core/types.hpp"

namespace skerry {

// How good a point is; smaller is better, whatever the user's sense. Points rank by violation, then
// value. A failed point, the default, ranks last; never do arithmetic on it.
struct Score {
  double violation = kInfinity;
  double value = kInfinity;

  bool failed() const { return violation == kInfinity; }
  bool feasible() const { return violation == 0.0; }

  // Bitwise operators: the outcome is a coin toss, which branches would mispredict.
  friend bool operator<(Score a, Score b) {
    return (a.violation < b.violation) | ((a.violation == b.violation) & (a.value < b.value));
  }
  friend bool operator<=(Score a, Score b) { return !(b < a); }
  friend bool operator==(Score a, Score b) = default;
};

using Scores = std::vector<Score>;

// As in a stable sort.
inline bool ranks_before(std::span<const Score> f, Index a, Index b) {
  return (f[a] < f[b]) | ((f[a] <= f[b]) & (a < b));
}

// Of equals, the first is the best and the last is the worst, as in a stable sort.
Index best_of(std::span<const Score> f);
Index worst_of(std::span<const Score> f);

// The worst score that has not failed, or a failed one if all have.
Score worst_unfailed(std::span<const Score> f);

// Fills the first f.size() entries of `order` with the indices of f, best first. Stable.
void rank(std::span<const Score> f, std::span<Index> order);

// How much better `after` is than `before`: in value if their violations are equal, otherwise in
// violation. Finite and never negative; 0 if either failed.
double gain(Score before, Score after);

// One number for each score, in the same order, for rules that need weights or means: the value if
// feasible, otherwise the worst feasible value plus the violation. Extreme ones are rescaled, and
// capped at 1e150, so sums stay finite. A failed score gives NaN: leave it out.
void to_numbers(std::span<const Score> f, std::span<double> numbers);

}  // namespace skerry
