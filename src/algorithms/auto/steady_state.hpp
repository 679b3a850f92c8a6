#pragma once

#include "algorithms/auto/tactic.hpp"

namespace skerry::portfolio {

// Differential evolution with no generations, which therefore always has a point to give. It takes
// the turns at which every other tactic is waiting for answers.
class SteadyState {
 public:
  // For a search with so many points out at once.
  SteadyState(Index dimension, Index width);

  void propose(const Search& search, const Incumbent& incumbent, Row x) const;
  // Keeps the point if it is among the best.
  void offer(ConstRow x, Score f);

 private:
  Index size_;
  Population members_;
};

}  // namespace skerry::portfolio
