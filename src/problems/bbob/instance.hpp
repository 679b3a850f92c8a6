#pragma once

#include <vector>

#include "skerry/core/points.hpp"

namespace skerry::bbob {

inline constexpr double kSchwefelOptimum = 4.2096874637;

// Gallagher's peaks, the highest first.
struct Peaks {
  std::vector<double> heights;
  Points weights;  // of each axis, after the rotation
  Points centres;
};

// The random data of one problem, drawn from COCO's legacy generators each time it is asked for.
class Instance {
 public:
  Instance(Index function, Index dimension, Index number);

  Index dimension() const { return dimension_; }
  double optimum() const;
  Point minimizer() const;

  // The two rotations, as their columns.
  Points r() const;
  Points q() const;

  // base^(i / (D - 1)) for each coordinate i.
  Point powers(double base) const;
  double rosenbrock_scale() const;
  Peaks peaks() const;

 private:
  Point grid_point(Index seed) const;
  Point rosenbrock_minimizer() const;

  Index function_;
  Index dimension_;
  Index seed_;
};

}  // namespace skerry::bbob
