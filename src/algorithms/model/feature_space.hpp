#pragma once

#include "numerics/matrix.hpp"
#include "skerry/core/space.hpp"

namespace skerry {

// The numbers that a model sees for a point: its offset from a centre, in widths of the box. Each
// word of an unordered choice has a feature of its own, so that all words are equally far apart.
class FeatureSpace {
 public:
  FeatureSpace() = default;
  explicit FeatureSpace(const Space& space);

  Index size() const { return std::ssize(coordinates_); }
  // The first so many features are coordinates of the box, and the rest are words.
  Index ordered() const { return ordered_; }
  Index coordinate_of(Index feature) const { return coordinates_[feature]; }

  // features(feature, point), for points that are snapped to their cells.
  Matrix features(const Box& box, ConstRow centre, PointsView x) const;

 private:
  Index ordered_ = 0;
  std::vector<Index> coordinates_;
  std::vector<double> words_;  // the position of each feature's word
};

}  // namespace skerry
