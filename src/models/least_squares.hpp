#pragma once

#include <span>
#include <vector>

#include "numerics/matrix.hpp"

namespace skerry {

// Ridge regression by the normal equations, (A A' + R) beta = A y, with A(feature, case).
// Fill in features(), then call form_products, solve and whichever results are wanted.
class LeastSquares {
 public:
  // With `constant`, an unpenalised row of ones follows the features.
  LeastSquares(Index features, std::span<const double> y, bool constant);

  Tile features() { return rows_.all().band(0, features_); }

  // After the first call, only the first `changed` features may differ from the last.
  void form_products(Index changed);
  void form_products() { form_products(features_); }
  // R = penalty * cases * I. False if the system is singular to working precision.
  bool solve(double penalty);

  // For each feature, then the constant.
  std::vector<double> beta() const { return beta_.values(); }
  std::span<const double> residuals();
  // Each case's error had it been left out; infinite for a case that alone decides a weight.
  std::span<const double> left_out_residuals();

  // The shortest beta of those that fit best without a penalty: pinv(A') y.
  std::vector<double> pseudo_inverse_solution() const;

 private:
  Index unknowns() const { return beta_.columns(); }
  void form_residuals(Index first, Index count);

  Index features_;
  bool formed_ = false;
  Matrix rows_;  // A, then y
  Matrix products_;
  Matrix factor_;
  Matrix whitened_;
  Matrix residuals_;  // and the leverages below them
  Matrix beta_;       // one row
};

double root_mean_square(std::span<const double> values);

}  // namespace skerry
