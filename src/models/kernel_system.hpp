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

// The LS-SVM's equations (Suykens and Vandewalle 1999), with C = K + I / gamma:
//   u = inverse(C) 1,   b = u . y / sum(u),   alpha = inverse(C) y - b u.
// It keeps its work space between sets of cases, which may number up to `capacity`.
class KernelSystem {
 public:
  // Without `analysed`, only solve, alpha, bias and log_evidence may be called.
  KernelSystem(const KernelFrame& frame, Index capacity, bool analysed);

  // False if C is singular to working precision. The arguments must outlive the calls below.
  bool solve(const Samples& samples, const KernelSettings& settings);

  const std::vector<double>& alpha() const { return alpha_; }
  double bias() const { return bias_; }

  // Sums of squared errors in the warped target.
  double training_squares() const;
  double left_out_squares();

  // That of a Gaussian process with covariance sigma^2 C, the best sigma and a flat prior on b.
  double log_evidence() const;
  // Adds the gradient of minus the log evidence. It must be the last call before the next solve.
  void add_gradient(KernelSettings& by);

 private:
  Tile square(Matrix& space) const { return space.all().part(0, 0, size_, size_); }
  Warp target_warp(std::span<const double> slopes) const {
    return {frame_.target_knots.row(0), slopes};
  }
  void form_sensitivity();
  void add_embedding_gradient(KernelSettings& by);
  void add_target_gradient(KernelSettings& by) const;

  const KernelFrame& frame_;
  Matrix c_;  // C, then its factor, then the sensitivity of the evidence to C
  Matrix derivative_;
  Matrix inverse_factor_;

  const Samples* samples_ = nullptr;
  const KernelSettings* settings_ = nullptr;
  Index size_ = 0;
  Matrix warped_;
  Matrix points_;  // in right form
  std::vector<double> u_;
  std::vector<double> alpha_;
  double u_sum_ = 0.0;
  double bias_ = 0.0;
  double misfit_ = 0.0;  // y . alpha
  double log_root_determinant_ = 0.0;
};

}  // namespace skerry
