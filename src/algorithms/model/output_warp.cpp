#include "algorithms/model/output_warp.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "core/subnormals.hpp"

namespace skerry {
namespace {

constexpr double kFarthest = 1e9;  // a penalty of 1e300 says no more than this

struct Shape {
  double sign, power, shift;
};

constexpr auto kShapes = std::to_array<Shape>({{1, 1, 1},
                                               {1, 2, 0.1},
                                               {1, 2, 0.3},
                                               {1, 2, 1},
                                               {1, 2, 3},
                                               {1, 0.5, 0.1},
                                               {1, 0.5, 1},
                                               {1, 0, 0.1},
                                               {1, 0, 0.3},
                                               {1, 0, 1},
                                               {1, 0, 3},
                                               {1, -1, 1},
                                               {-1, 0, 0.1},
                                               {-1, 0, 0.3},
                                               {-1, 0, 1},
                                               {-1, 0, 3}});

}  // namespace

std::vector<OutputWarp> OutputWarp::family_for(std::span<const double> values, bool only_identity) {
  const auto mode = Subnormals::restore();  // differences between values must not round to zero
  std::vector sorted(values.begin(), values.end());
  std::ranges::sort(sorted);
  const double middle = sorted[sorted.size() / 2];
  const double range = 0.5 * sorted.back() - 0.5 * sorted.front();
  std::vector<OutputWarp> family;
  for (const auto& [sign, power, shift] : kShapes) {
    OutputWarp warp;
    warp.sign_ = sign;
    warp.power_ = power;
    warp.shift_ = shift;
    warp.origin_ = sign > 0.0 ? sorted.front() : sorted.back();
    const double median = std::abs(0.5 * middle - 0.5 * warp.origin_);
    warp.unit_ = median > 0.0 ? median : range > 0.0 ? range : 1.0;
    warp.standardise(values);
    family.push_back(std::move(warp));
    if (only_identity || range == 0.0) break;
  }
  for (OutputWarp& warp : family) {
    warp.log_jacobian_ -=
        static_cast<double>(values.size()) * std::log(warp.unit_ / family[0].unit_);
  }
  return family;
}

double OutputWarp::distance(double value) const {
  return std::clamp(sign_ * (0.5 * value - 0.5 * origin_) / unit_, -kFarthest, kFarthest);
}

// Beyond the origin it goes straight on.
double OutputWarp::box_cox(double v) const {
  if (v < 0.0) return box_cox(0.0) + v * std::pow(shift_, power_ - 1.0);
  const double x = v + shift_;
  if (power_ == 0.0) return std::log(x);
  if (power_ == 0.5) return 2.0 * std::sqrt(x);
  return power_ == 1.0 ? v : power_ == 2.0 ? 0.5 * x * x : -1.0 / x;
}

void OutputWarp::standardise(std::span<const double> values) {
  const auto n = static_cast<double>(values.size());
  double factor = 1.0;  // one logarithm serves many values
  for (const double value : values) {
    const double v = distance(value);
    warped_.push_back(sign_ * box_cox(v));
    mean_ += warped_.back() / n;
    factor *= v + shift_;
    if (factor > 1e-100 && factor < 1e100) continue;
    log_jacobian_ += std::log(factor);
    factor = 1.0;
  }
  double squares = 0.0;
  for (const double w : warped_) squares += (w - mean_) * (w - mean_);
  deviation_ = squares > 0.0 ? std::sqrt(squares / n) : 1.0;
  for (double& w : warped_) w = (w - mean_) / deviation_;
  log_jacobian_ = (power_ - 1.0) * (log_jacobian_ + std::log(factor)) - n * std::log(deviation_);
}

double OutputWarp::operator()(double value) const {
  const auto mode = Subnormals::restore();
  return (sign_ * box_cox(distance(value)) - mean_) / deviation_;
}

}  // namespace skerry
