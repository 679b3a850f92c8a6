#pragma once

#include "skerry/core/points.hpp"
#include "skerry/core/score.hpp"

namespace skerry {

// What becomes of a trial that is exactly as good as its parent.
enum class Ties { kLose, kReplace };

// Points with their scores.
struct Population {
  Points x;
  Scores f;

  Population() = default;
  Population(Index dimension, Index size) : x(dimension, size), f(size) {}

  Index size() const { return x.size(); }
  Index best() const { return best_of(f); }
  Index worst() const { return worst_of(f); }

  void resize(Index size) {
    x.resize(size);
    f.resize(size);
  }

  void set(Index slot, ConstRow point, Score score) {
    x[slot].copy(point);
    f[slot] = score;
  }

  // Greedy acceptance: trial i replaces member first + i if it is better.
  void keep_better(const Population& trials, Index first, Index count, Ties ties = Ties::kLose);

  void fields(Archive& archive);
};

}  // namespace skerry
