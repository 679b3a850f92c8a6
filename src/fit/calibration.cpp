#include "fit/calibration.hpp"

#include <algorithm>
#include <cmath>

#include "data/statistics.hpp"

namespace skerry {
namespace {

constexpr Index kCasesForIntervals = 5000;
constexpr Index kFeaturesForIntervals = 16;
constexpr double kStudent = 2.78;  // chance exceeds it once in 20 times, with five folds

// With lags, a model follows drift by itself.
bool may_drift(const CrossValidation& cv) {
  return cv.split == Split::kForward && cv.data.map.lags == 0;
}

// Each forward fold's mean error, measured less predicted. Cases outside the range of the rows
// before the fold are passed over: a model may err there without any drift.
std::vector<double> fold_biases(const CrossValidation& cv, const HeldOut& held_out) {
  const Samples& train = cv.data.train;
  std::vector<double> biases;
  auto predicted = held_out.predicted.values.begin();
  for (const Fold& fold : cv.folds) {
    std::vector<double> errors;
    for (const Index s : fold.held_out) errors.push_back(train.y[s] - *predicted++);
    const Index first = fold.held_out[0];
    for (Index j = 0; j < train.inputs(); ++j) {
      const auto [least, greatest] = std::ranges::minmax(train.x.row(j).first(first));
      for (Index i = 0; i < std::ssize(errors); ++i) {
        if (train.x(j, first + i) < least || train.x(j, first + i) > greatest) errors[i] = kNaN;
      }
    }
    errors = without_gaps(errors);
    biases.push_back(errors.empty() ? 0.0 : mean(errors));
  }
  return biases;
}

}  // namespace

double shift_for_drift(const CrossValidation& cv, const HeldOut& held_out) {
  if (!may_drift(cv) || cv.folds.size() < 5) return 0.0;
  std::vector<double>& predicted = held_out.predicted.values;
  const std::vector<double> biases = fold_biases(cv, held_out);
  const double bias = mean(biases);
  const double chance = deviation(biases) / std::sqrt(biases.size() - 1);
  const double error = Errors::of(held_out.samples.y, predicted).rmse;
  if (std::abs(bias) <= std::max(kStudent * chance, 0.3 * error)) return 0.0;
  for (std::size_t s = 0; s < predicted.size(); ++s) {
    if (held_out.folds[s] > 0) predicted[s] += mean(std::span(biases).first(held_out.folds[s]));
  }
  return bias - chance * chance / bias;
}

Margin calibrate_margin(const CrossValidation& cv, const HeldOut& held_out,
                        const std::vector<double>& gap_variances,
                        std::span<const double> importance) {
  const std::vector<Index> cases = evenly_spaced(held_out.samples.size(), kCasesForIntervals);
  const Samples some = held_out.samples.pick(cases);
  const Blend predicted{pick(held_out.predicted.values, cases),
                        pick(held_out.predicted.spreads, cases)};
  Calibration calibration{
      some.x, some.y, predicted, pick(gap_variances, cases), ascending_order(importance), {}};
  std::ranges::reverse(calibration.features);
  calibration.features.resize(std::min(std::ssize(importance), kFeaturesForIntervals));
  if (may_drift(cv)) {
    calibration.drifting_folds.resize(cv.folds.size());
    for (const Index s : cases) ++calibration.drifting_folds[held_out.folds[s]];
  }
  return Margin::covering(calibration);
}

}  // namespace skerry
