#pragma once

#include <span>
#include <vector>

#include "numerics/matrix.hpp"

namespace skerry {

// Estimates missing features from those that are there, as if all were jointly normal. So that its
// cost grows only in step with their number, features inform each other within blocks.
struct Imputer {
  static constexpr Index kBlock = 128;

  Matrix scales;     // (feature; mean, deviation, least and greatest)
  Matrix precision;  // (feature, place in its block): the inverse of the correlations

  // From x(feature, case) with NaN in its gaps, by expectation-maximisation.
  static Imputer of(const Matrix& x);

  explicit operator bool() const { return scales.rows() > 0; }

  // Replaces each NaN by its expected value, within the range that was seen.
  void fill(std::span<double> features) const;
  // The same, and returns `count` directions at most, as (feature, direction). Each is one standard
  // deviation of an independent way in which the true values may differ.
  Matrix fill(std::span<double> features, Index count) const;
  // Every case of x(feature, case).
  void fill(Matrix& x) const;

  // Refuses one that does not fit this many features.
  void check(Index features) const;
  void fields(Archive& archive);
};

}  // namespace skerry
