#pragma once

#include <vector>

#include "numerics/matrix.hpp"
#include "numerics/rows.hpp"
#include "skerry/core/score.hpp"
#include "skerry/core/types.hpp"

namespace skerry {

// A weighted least-squares polynomial: linear, then with squares, then with every product, as the
// points allow. Its owner supplies well-scaled coordinates. It keeps no state worth saving.
class QuadraticModel {
 public:
  static constexpr Index kLargestFullDimension = 24;

  // The terms of the richest form that this dimension gets.
  static Index most_terms(Index dimension);

  QuadraticModel() = default;
  QuadraticModel(Index dimension, Index most_points);

  // Fits the better three quarters of the points, the best weighing most. False if they are too few
  // or do not settle the coefficients.
  bool fit(const Points& z, std::span<const double> values);
  // The multiply-adds of the latest fit.
  double work() const { return work_; }

  // Up to a constant and a positive factor: `unit()` of the values' units.
  double predict(ConstRow z);
  double unit() const { return unit_; }
  // False if the model has no minimum.
  bool minimum(Row z);

 private:
  void fill_terms(ConstRow z, Row terms) const;

  Index dimension_ = 0;
  Index terms_ = 0;
  double unit_ = 1.0;
  double work_ = 0.0;
  Point coefficients_;
  Points design_;
  Matrix normal_;
  std::vector<double> weights_;
  Scores scores_;
  std::vector<Index> order_;
};

}  // namespace skerry
