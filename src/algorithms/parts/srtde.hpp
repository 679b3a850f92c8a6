#pragma once

#include <vector>

#include "algorithms/parts/evolution.hpp"
#include "skerry/core/archive.hpp"

namespace skerry {

// L-SRTDE (Stanovov and Semenkin 2024): differential evolution whose F and greed follow the success
// rate. The authors try one point at a time; here a generation is a few batches, each built from
// the population as the batch before left it. As one batch it stalls in curved valleys.
// Its owner holds the paper's top population, T, and decides when that shrinks.
class Srtde {
 public:
  Srtde() = default;
  Srtde(Index dimension, Index largest_size, Index memory);

  void forget();

  // Drops the members beyond this size.
  void begin_generation(Population& top, Index size);
  Index trials_left() const { return generation_.left; }
  void breed(const Box& box, Random& random, const Population& top, Index count);
  Population& trials() { return trials_; }
  // Once the trials have scores.
  void select(const Population& top);
  void end_generation(Population& top);

  // Its state between generations, and what it holds besides during one.
  void fields(Archive& archive);
  void generation_fields(Archive& archive);

 private:
  struct Origin {
    Score parent;
    double taken;  // the share of coordinates that came from the mutant
  };

  struct Generation {
    Index left = 0;
    Index elite = 0;
    double mean_f = 0.0;
    LehmerMean rate;
  };

  Origin breed_one(const Box& box, Random& random, const Population& top, Row u);
  void keep_top(Population& top, Index size);
  void shrink(Population& top, Index size);

  Population newest_;  // the paper's X; empty until the first generation
  Index oldest_ = 0;
  double success_rate_ = 0.5;
  std::vector<double> memory_;
  Index next_slot_ = 0;

  Generation generation_;
  Population trials_;
  std::vector<Origin> origins_;
  Population successes_;
  std::vector<Index> order_;

  Population merged_;
  Point fresh_;
  std::vector<Index> other_order_;
};

}  // namespace skerry
