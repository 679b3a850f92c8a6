#pragma once

#include "algorithms/auto/tactic.hpp"

namespace skerry::portfolio {

// The part of the box that is searched. It is all of it, unless the user starts from a point beside
// which the bounds are huge: steps that are shares of such a box would never be small enough. The
// window then lies around the incumbent, follows it, and widens when it stops improving.
class Window {
 public:
  Window() = default;
  explicit Window(const Problem& problem);

  const Box& box() const { return box_; }
  bool whole() const { return state_.reach == 0.0; }
  // True if it has moved.
  bool update(const Incumbent& incumbent, Index evaluations, Index width);

  void fields(Archive& archive);

 private:
  struct State {
    double reach = 0.0;  // to either side, in magnitudes of the centre
    Score best;
    Index improved_at = 0;  // evaluations
    Score best_when_placed;
  };

  void place();
  bool near_an_edge(ConstRow x) const;

  const Box* bounds_ = nullptr;
  std::vector<Index> huge_;  // coordinates
  Point centre_;
  State state_;
  Box box_;
};

}  // namespace skerry::portfolio
