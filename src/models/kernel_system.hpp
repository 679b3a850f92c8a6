#pragma once

#include "models/kernel_genes.hpp"

namespace skerry {

// What stays fixed while an LS-SVM is tuned.
struct KernelFrame {
  Kernel kernel;
  Matrix knots;
  Matrix target_knots;

  Embedding embedding(const KernelSettings& settings) const {
    return {knots, settings.slopes, settings.mixing};
  }
  // One row, with zero padding.
  Matrix warped_target(std::span<const double> y, std::span<const double> slopes) const;
};

// The LS-SVM (Suykens and Vandewalle 1999): a Gaussian process on the warped and mixed inputs and
// the warped target.
class KernelSystem {
 public:
  KernelSystem(const KernelFrame& frame, Index capacity)
      : process(frame.kernel, capacity, true), frame_(frame) {}

  // False if it is singular to working precision. The arguments must outlive the calls below.
  bool solve(const Samples& samples, const KernelSettings& settings);

  // In the target's own units.
  double log_evidence() const;
  // Adds the gradient of minus the log evidence. It must be the last call before the next solve.
  void add_gradient(KernelSettings& by);

  GaussianProcess process;

 private:
  Warp target_warp(std::span<const double> slopes) const {
    return {frame_.target_knots.row(0), slopes};
  }

  const KernelFrame& frame_;
  const Samples* samples_ = nullptr;
  const KernelSettings* settings_ = nullptr;
  Matrix warped_;
};

}  // namespace skerry
