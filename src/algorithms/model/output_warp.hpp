#pragma once

#include <span>
#include <vector>

#include "skerry/core/types.hpp"

namespace skerry {

// A rising map that makes one output easier to model: Box and Cox's ((v + shift)^power - 1) / power
// of the distance v from the least value, or from the greatest, in units of the median distance.
class OutputWarp {
 public:
  // The identity first. Each gives these values a mean of 0 and a variance of 1.
  static std::vector<OutputWarp> family_for(std::span<const double> values, bool only_identity);

  double operator()(double value) const;
  // The values that it was made for, warped.
  const std::vector<double>& warped() const { return warped_; }
  // The sum of the logarithms of its slopes at them, up to a constant of the family.
  double log_jacobian() const { return log_jacobian_; }

 private:
  double distance(double value) const;
  double box_cox(double v) const;
  void standardise(std::span<const double> values);

  double sign_ = 1.0;  // -1 if distances are from the greatest value
  double origin_ = 0.0;
  double unit_ = 1.0;  // half the median distance, since a whole one may overflow
  double power_ = 1.0;
  double shift_ = 1.0;
  double mean_ = 0.0;
  double deviation_ = 1.0;
  std::vector<double> warped_;
  double log_jacobian_ = 0.0;
};

}  // namespace skerry
