#pragma once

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

// What a kernel term has besides its centres.
void check_kernel_frame(const Term& term, Index inputs);
Embedding embedding_of(const Term& term);
void unwarp_target(const Term& term, Tile out);

void check_kernel(const Term& term, Index inputs);
void predict_kernel(const Term& term, ConstTile x, Tile out);

}  // namespace skerry
