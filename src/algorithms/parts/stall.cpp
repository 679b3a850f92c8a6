#include "algorithms/parts/stall.hpp"

#include <algorithm>
#include <cmath>

namespace skerry {
namespace {

Index block_length(double pace) { return 40 + static_cast<Index>(10.0 * pace); }

Score take_median(Scores& scores) {
  const auto middle = scores.begin() + std::ssize(scores) / 2;
  std::nth_element(scores.begin(), middle, scores.end());
  const Score median = *middle;
  scores.clear();
  return median;
}

}  // namespace

bool alike(Score a, Score b, double tolerance) {
  if (a.failed() || b.failed()) return a == b;
  const auto close = [=](double x, double y) {
    const double lift = std::abs(x) < 1e-200 ? 0x1p400 : 1.0;  // or both sides would round to zero
    return std::abs(lift * x - lift * y) <= tolerance * std::abs(lift * x);
  };
  return close(a.violation, b.violation) && close(a.value, b.value);
}

void StallWatch::reserve(double pace) {
  bests_.reserve(block_length(pace));
  medians_.reserve(block_length(pace));
}

void StallWatch::restart(double pace) {
  flat_ = unchanged_ = 0;
  patience_ = 10 + static_cast<Index>(std::ceil(30.0 * pace));
  anchor_ = {};
  block_ = block_length(pace);
  bests_.clear();
  medians_.clear();
  earlier_ = {};
  stagnant_ = false;
}

void StallWatch::note(Score best, Score median, Score poor) {
  flat_ = alike(best, poor, 1e-14) ? flat_ + 1 : 0;
  unchanged_ = alike(best, anchor_) ? unchanged_ + 1 : 0;
  if (unchanged_ == 0) anchor_ = best;
  bests_.push_back(best);
  medians_.push_back(median);
  if (std::ssize(bests_) == block_) close_block();
}

void StallWatch::close_block() {
  const std::array latest{take_median(bests_), take_median(medians_)};
  stagnant_ =
      !earlier_[0][0].failed() && earlier_[0][0] <= latest[0] && earlier_[0][1] <= latest[1];
  earlier_ = {earlier_[1], latest};
}

void StallWatch::fields(Archive& archive) {
  archive("flat", flat_);
  archive("patience", patience_);
  archive("unchanged", unchanged_);
  archive("anchor", anchor_);
  archive("block", block_);
  archive("bests", bests_);
  archive("medians", medians_);
  archive("earlier", earlier_);
  archive("stagnant", stagnant_);
}

}  // namespace skerry
