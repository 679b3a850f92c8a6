#pragma once

#include <string>
#include <unordered_map>
#include <vector>

#include "skerry/core/points.hpp"
#include "skerry/core/score.hpp"

namespace skerry {

struct Problem;

// Evaluations that were made before a run, in the user's variables.
class KnownPoints {
 public:
  // `outputs` holds problem.width() numbers for each point. Unless the problem is noisy, a point
  // counts once, with its first answer that did not fail.
  KnownPoints(const Problem& problem, Points points, std::vector<double> outputs);

  ConstRow point(Index i) const { return points_[i]; }
  std::span<const double> outputs(Index i) const {
    return std::span(outputs_).subspan(i * width_, width_);
  }
  Score score(Index i) const { return scores_[i]; }

  // The outputs at exactly this point; empty if it is not known.
  std::span<const double> find(std::span<const double> x) const;
  // The few thousand that a search is told of, best first. They are dealt to its islands in turn.
  const std::vector<Index>& best() const { return best_; }
  Index size() const { return std::ssize(places_); }

  std::vector<std::string> notes;  // on the rows that were left out

 private:
  Points points_;
  std::vector<double> outputs_;
  Index width_;
  std::vector<Score> scores_;
  std::unordered_map<std::string_view, Index> places_;  // by the bytes in points_
  std::vector<Index> best_;
};

}  // namespace skerry
