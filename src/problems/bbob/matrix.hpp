#pragma once

#include "skerry/core/points.hpp"

namespace skerry::bbob {

// A square matrix. Every coordinate of a product is one chain of multiply-adds in column order, so
// a point's image does not depend on the points beside it, as it does with BLAS or Eigen.
class Matrix {
 public:
  explicit Matrix(PointsView columns);

  // Sets the leading points of `images`, which must not overlap x.
  void apply(PointsView x, Points& images) const;
  Points operator*(PointsView x) const;

 private:
  template <Index kCount>
  void apply_line(Index line, PointsView x, Index first, Points& images) const;

  Points panels_;  // for each line of rows, that line of every column in turn
};

}  // namespace skerry::bbob
