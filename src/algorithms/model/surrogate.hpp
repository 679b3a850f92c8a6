#pragma once

#include <array>
#include <optional>

#include "algorithms/model/feature_space.hpp"
#include "algorithms/model/output_warp.hpp"
#include "algorithms/tuning.hpp"
#include "numerics/frame.hpp"
#include "numerics/gaussian_process.hpp"

namespace skerry {

// A local model of one output: a Gaussian process with a quadratic trend, on warped values, in
// coordinates that it learns. Each fit goes on from the last one's frame and hyperparameters.
// Points are columns of a FeatureSpace's features, and predictions are warped.
class Surrogate {
 public:
  Surrogate(const Tuning& tuning, const FeatureSpace& feature_space);

  // It spends so many evaluations of the evidence on learning. Labels of two classes are not
  // warped.
  void fit(const Matrix& features, std::span<const double> values, Index evaluations, bool labels);

  double warp(double value) const { return warp_(value); }
  double mean_at(std::span<const double> features, std::span<double> gradient) const;
  Posterior predict(const Matrix& features, Index most_observed = 0) const;
  // The share of the values' variance that the fit leaves unexplained.
  double noise_share() const;

  const Frame& frame() const { return frame_; }

  // What it has learnt; it must be fitted again after loading.
  void fields(Archive& archive);

 private:
  class Evidence;
  // Logarithms of the length scale, and of variances: the quadratic trend's, the linear one's as a
  // multiple of that, and the noise's.
  enum Hyperparameter { kLength, kTrend, kLinear, kNoise, kHyperparameters };
  using Hyperparameters = std::array<double, kHyperparameters>;

  void solve(const Matrix& features);
  void choose_warp(std::vector<OutputWarp> family);

  const Tuning* tuning_;
  const FeatureSpace* feature_space_;
  Frame frame_;
  Hyperparameters hyperparameters_;

  OutputWarp warp_;
  Matrix map_;  // from features to the process's points
  GaussianProcess process_;
  Index capacity_ = 0;
};

// The root mean square length of the columns.
double spread_of(const Matrix& points);

}  // namespace skerry
