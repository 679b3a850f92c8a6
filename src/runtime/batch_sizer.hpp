#pragma once

#include <algorithm>

#include "skerry/core/objective.hpp"

namespace skerry {

// Cuts an objective's batches into pieces that take a bounded time, judging by its latest call, so
// that a time limit holds.
class BatchSizer {
 public:
  explicit BatchSizer(double seconds_a_piece) : seconds_a_piece_(seconds_a_piece) {}

  Index largest_piece() const { return largest_piece_; }
  // Infinite until measured.
  double seconds_for(Index points) const { return seconds_a_point_ * static_cast<double>(points); }
  void note(double seconds, Index points) {
    seconds_a_point_ = std::max(seconds, 1e-9) / static_cast<double>(points);
  }

  // Calls use(piece) for the batch's pieces until the deadline, and returns the points in them.
  template <class Use>
  Index cut(const Batch& batch, double deadline, Use use) const {
    Index done = 0;
    while (done < batch.size()) {
      Index count = std::min(largest_piece_, batch.size() - done);
      if (deadline < kInfinity) {
        const double time_left = deadline - now();
        // An island's first point is always tried, so that the run has a result.
        if (time_left <= 0.0 && batch.numbers[done] > 0) break;
        count = points_within(time_left, count);
      }
      use(batch.slice(done, count));
      done += count;
    }
    return done;
  }

  void time(Objective& objective, const Batch& piece) {
    const double start = now();
    objective.evaluate(piece);
    note(now() - start, piece.size());
    largest_piece_ = points_within(seconds_a_piece_, std::max(largest_piece_, 8 * piece.size()));
  }

 private:
  Index points_within(double seconds, Index most) const {
    return static_cast<Index>(
        std::clamp(seconds / seconds_a_point_, 1.0, static_cast<double>(most)));
  }

  double seconds_a_piece_;
  double seconds_a_point_ = kInfinity;
  Index largest_piece_ = 1;
};

}  // namespace skerry
