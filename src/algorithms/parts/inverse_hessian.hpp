#pragma once

#include <vector>

#include "algorithms/parts/matrix.hpp"

namespace skerry {

// The BFGS estimate H of an inverse Hessian, held as the latest steps s and changes of gradient y
// (Nocedal 1980), so that it takes memory in proportion to the dimension.
class InverseHessian {
 public:
  InverseHessian() = default;
  explicit InverseHessian(Index dimension);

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

}  // namespace skerry
