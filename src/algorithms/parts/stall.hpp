#pragma once

#include <array>

#include "skerry/core/archive.hpp"
#include "skerry/core/score.hpp"

namespace skerry {

// Whether two scores differ by no more than rounding, at whatever scale.
bool alike(Score a, Score b, double tolerance = 1e-13);

// Tells from its generations' scores when a run has stopped making progress.
class StallWatch {
 public:
  // `pace` is the dimension over the population size: the larger, the longer progress takes.
  void reserve(double pace);
  void restart(double pace);

  // A generation's best score, its median, and the one three quarters down its ranking.
  void note(Score best, Score median, Score poor);

  bool stalled() const { return flat_ >= 3 || unchanged_ >= patience_ || stagnant_; }

  void fields(Archive& archive);

 private:
  void close_block();

  Index flat_ = 0;  // generations running in which most scores were equal

  Index patience_ = 0;
  Index unchanged_ = 0;  // generations running whose best was like `anchor_`
  Score anchor_;

  // Stagnation compares a block of generations with the one before last.
  Index block_ = 0;
  Scores bests_;
  Scores medians_;
  std::array<std::array<Score, 2>, 2> earlier_{};
  bool stagnant_ = false;
};

}  // namespace skerry
