#pragma once

#include <functional>
#include <vector>

#include "numerics/rows.hpp"

namespace skerry {

// The BFGS estimate H of an inverse Hessian, held as the latest steps s and changes of gradient y
// (Nocedal 1980), so that it takes memory in proportion to the dimension.
class InverseHessian {
 public:
  InverseHessian() = default;
  explicit InverseHessian(Index dimension, Index most_pairs = kMostPairs);

  // H = scale I
  void reset(double scale);
  bool empty() const { return s_.size() == 0; }
  void update(ConstRow s, ConstRow y);
  // v = H v
  void apply(Row v) const;

  void fields(Archive& archive);

 private:
  static constexpr Index kMostPairs = 64;

  Index capacity_ = 0;
  Points s_;
  Points y_;
  std::vector<double> rho_;  // 1 / s.y
  Index newest_ = -1;
  double scale_ = 1.0;
};

// Returns the value at x, or NaN, and fills in the gradient.
using Slope = std::function<double(std::span<const double> x, std::span<double> gradient)>;

struct Descent {
  std::vector<double> x;
  std::vector<double> values;  // the best so far, after each evaluation
};

// Limited-memory BFGS (Liu and Nocedal 1989) with backtracking, for variables whose natural step
// is about 1. It stops at `evaluations`, or once three steps together gain less than `tolerance`.
Descent descend(const Slope& slope, const std::vector<double>& start, Index evaluations,
                double tolerance);

}  // namespace skerry
