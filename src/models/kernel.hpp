#pragma once

#include "models/dense.hpp"
#include "models/learner.hpp"

// A sum of kernels, the form that an LS-SVM takes:
// warped target = bias + sum_i alpha_i k(|z - centre_i|), where z = mixing * warped inputs.
namespace skerry {

// Takes inputs to the space in which the kernel measures plain distance.
struct Embedding {
  const Matrix& knots;
  const Matrix& slopes;
  const Matrix& mixing;  // without rows if the inputs are not mixed

  Matrix warped(ConstTile x) const;
  Matrix mixed(const Matrix& warped) const;
  Matrix operator()(ConstTile x) const { return mixed(warped(x)); }
};

// The points z(coordinate, point) with two more rows, so that one product of a left and a right
// form gives the squared distances between their points.
Matrix left_form(const Matrix& z);   // -2 z, 1, |z|^2
Matrix right_form(const Matrix& z);  // z, |z|^2, 1

// k(i, j) for left point i and right point j.
// `derivative`, if it has rows, gets dk / d(distance^2).
void kernel_matrix(Kernel kernel, ConstTile left, ConstTile right, Tile k,
                   dense::Shape shape = dense::Shape::kFull, Tile derivative = {});

void check_kernel(const Term& term, Index inputs);
void predict_kernel(const Term& term, ConstTile x, Tile out);

}  // namespace skerry
