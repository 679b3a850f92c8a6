#include "data/scaling.hpp"

#include <algorithm>
#include <cmath>

#include "data/statistics.hpp"

namespace skerry {
namespace {

Scale dividing_by(double centre, double unit) {
  return {centre, std::isfinite(1.0 / unit) ? 1.0 / unit : 0.0};
}

}  // namespace

Scale Scale::of_range(std::span<const double> values) {
  const auto [least, greatest] = std::ranges::minmax(values);
  return dividing_by(0.5 * (least + greatest), 0.5 * (greatest - least));
}

Scale Scale::of_spread(std::span<const double> values) {
  return dividing_by(mean(values), deviation(values));
}

std::vector<double> Scale::operator()(std::span<const double> values) const {
  std::vector<double> result(values.begin(), values.end());
  for (double& value : result) value = (value - centre) * factor;
  return result;
}

Matrix scales_of(const Matrix& x, Scale (*rule)(std::span<const double>)) {
  Matrix scales(x.rows(), 2);
  for (Index j = 0; j < x.rows(); ++j) {
    const Scale scale = rule(x.row(j));
    scales(j, 0) = scale.centre;
    scales(j, 1) = scale.factor;
  }
  return scales;
}

Matrix scaled(ConstTile x, const Matrix& scales, Index ones) {
  Matrix result(x.rows + ones, x.columns);
  for (Index j = 0; j < x.rows; ++j) {
    const double centre = scales(j, 0);
    const double factor = scales(j, 1);
    for (Index s = 0; s < x.columns; ++s) {
      result(j, s) = std::clamp((x(j, s) - centre) * factor, -kFarthest, kFarthest);
    }
  }
  for (Index j = x.rows; j < result.rows(); ++j) std::ranges::fill(result.row(j), 1.0);
  return result;
}

}  // namespace skerry
