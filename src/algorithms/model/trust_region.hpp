#pragma once

#include "algorithms/model/local_model.hpp"
#include "core/rules.hpp"

namespace skerry {

// The points of the box that lie within a radius of a start, in a model's frame, and differ from it
// only in some of the ordered features.
class TrustRegion {
 public:
  // `centre` is that of the model's features.
  TrustRegion(const LocalModel& model, const Box& box, const Rules* rules, ConstRow centre,
              std::vector<Index> features);

  bool empty() const { return features_.empty(); }

  // Moves x to the least predicted value within the radius that keeps each side of the constraints
  // by its margin, or else to the least violation.
  void minimize(Row x, double radius, std::span<const double> margins) const;
  // Moves x by a normal step of about this length.
  void perturb(Random& random, Row x, double length) const;

 private:
  class Subproblem;

  const LocalModel& model_;
  const Box& box_;
  const Rules* rules_;  // may be null
  ConstRow centre_;
  std::vector<Index> features_;
  Matrix
      steps_;  // each row is a step of unit length in those features, at right angles to the rest
};

}  // namespace skerry
