#pragma once

#include <array>
#include <span>
#include <vector>

#include "models/corrections.hpp"

namespace skerry {

// Keeps a 90% interval's coverage while the errors change, by adaptive conformal prediction in the
// form that tracks the quantile itself (Angelopoulos, Candes and Tibshirani 2023). Sizes are in
// units of the frozen model's margin.
struct CoverageTracker {
  double square = 1.0;  // the running mean, scaled so that normal errors need its root
  double log_factor = 0.0;

  double width() const;
  void learn(double size, bool covered);
};

// How a model adapts. The fit learns it from the validation rows, and service goes on learning.
struct Adaptation {
  // (feature that the corrections use; its place, its centre, its factor, its weight in distances)
  Matrix features;
  double error = 1.0;   // the frozen model's usual one, in which the corrections count
  double centre = 0.0;  // of the target
  double spread = 1.0;
  double spacing = 1.0;        // the usual number of rows from one measurement to the next
  bool skips_repeats = false;  // a measurement that equals the last one is the same one, held

  // The corrections are weighed by a ridge regression that slowly forgets.
  double penalty = 20.0;
  double variance = 1.0;                                     // of what they leave over
  Matrix products = Matrix(kCorrections, kCorrections + 1);  // the last column is with the errors

  CoverageTracker fresh;  // soon after a measurement
  CoverageTracker stale;

  // Gives the corrections the most important features. `scales` has a centre and a factor for each.
  void choose_features(const Matrix& scales, std::span<const double> importance);

  // Refuses one that does not fit this many features.
  void check(Index count) const;
  void fields(Archive& archive);
};

struct Estimate {
  double value;
  double margin;
  double gap_margin = 0.0;  // the part of it that is due to missing inputs, in quadrature
};

// Corrects a frozen model, row by row, from the measurements of earlier rows.
class Adapter {
 public:
  explicit Adapter(Adaptation adaptation);

  // `place` counts the rows, those without a measurement too. The features have no gaps.
  Estimate predict(std::span<const double> features, Estimate frozen, Index place);
  // The measurement of the row that was predicted last.
  void learn(double measured);
  // For a frozen model that has been fitted anew, and so has none of the old one's errors.
  void forget_errors();

  const Adaptation& adaptation() const { return adaptation_; }
  void fields(Archive& archive);

 private:
  void solve_weights();

  Adaptation adaptation_;
  Corrections corrections_;
  std::array<double, kCorrections> weights_{};
  double last_measured_ = kNaN;
  double last_frozen_ = kNaN;
  Index last_place_ = 0;
  Index faults_ = 0;  // in a row

  // Of the row that was predicted last.
  std::array<double, kCorrections> terms_{};
  Estimate frozen_{};
  Estimate adapted_{};
  double freshness_ = 0.0;
  Index place_ = 0;
};

}  // namespace skerry
