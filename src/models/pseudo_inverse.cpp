// Apart from least_squares.cpp because Eigen's decompositions are slow to compile.
#include <Eigen/QR>

#include "models/least_squares.hpp"

namespace skerry {

std::vector<double> LeastSquares::pseudo_inverse_solution() const {
  const ConstTile rows = rows_;
  const Eigen::MatrixXd a = Eigen::Map<const Eigen::MatrixXd, 0, Eigen::OuterStride<>>(
      rows.data, rows.columns, unknowns(), Eigen::OuterStride<>(rows.stride));
  const Eigen::VectorXd y = Eigen::VectorXd::Map(&rows(unknowns(), 0), rows.columns);
  const Eigen::VectorXd beta = a.completeOrthogonalDecomposition().solve(y);
  return {beta.begin(), beta.end()};
}

}  // namespace skerry
