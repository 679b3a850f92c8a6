#pragma once

#include <span>

#include "skerry/core/score.hpp"

namespace skerry {

// Powers of two that bring huge or tiny scores to where their differences, squares and sums neither
// overflow nor vanish. They are 1 for scores between 1e-100 and 1e100, and never change a ratio.
struct ScoreScale {
  double violation = 1.0;
  double value = 1.0;

  // Scores count as tiny once all are below `tiny`.
  static ScoreScale of(std::span<const Score> f, double tiny = 1e-100);

  Score operator()(Score f) const { return {violation * f.violation, value * f.value}; }
  double gain(Score before, Score after) const {
    return skerry::gain((*this)(before), (*this)(after));
  }
};

}  // namespace skerry
