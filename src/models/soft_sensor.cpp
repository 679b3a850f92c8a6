#include "models/soft_sensor.hpp"

#include <algorithm>
#include <cmath>

#include "data/scaling.hpp"
#include "data/statistics.hpp"
#include "skerry/core/errors.hpp"

namespace skerry {
namespace {

constexpr Index kMostDirections = 7;
constexpr Index kGapCasesAtOnce = 128;

}  // namespace

void Predictions::widen(std::span<const Index> cases, std::span<const double> gap_variances) {
  gap_margins.resize(margins.size());
  for (std::size_t g = 0; g < cases.size(); ++g) {
    const Index s = cases[g];
    gap_margins[s] = kNormalMargin * std::sqrt(gap_variances[g]);
    margins[s] = std::hypot(margins[s], gap_margins[s]);
  }
}

Predictions SoftSensor::predict(ConstTile x) const {
  const std::vector<Index> cases = imputer ? cases_with_gaps(x) : std::vector<Index>();
  if (cases.empty()) return with_margins(x, blend_members(x));
  Matrix filled(x.rows, x.columns);
  copy(x, filled);
  const std::vector<double> variances = gap_variances(filled.pick_columns(cases));
  imputer.fill(filled);
  Predictions predictions = with_margins(filled, blend_members(filled));
  predictions.widen(cases, variances);
  return predictions;
}

Blend SoftSensor::blend_members(ConstTile x) const {
  CandidatePredictions by_candidate;
  std::vector<double> weights;
  for (const Member& member : members) {
    by_candidate.push_back(skerry::predict(member.terms, x));
    weights.push_back(member.weight);
  }
  Blend blended = blend(by_candidate, weights);
  for (double& value : blended.values) value += shift;
  return blended;
}

Predictions SoftSensor::with_margins(ConstTile x, Blend blended) const {
  for (double& value : blended.values) value = std::max(value, floor);
  std::vector<double> margins = margin.at(x, blended);
  return {std::move(blended.values), std::move(margins), floor};
}

// The model is tried one deviation to either side, in each direction in which the gaps may differ
// from their estimates.
std::vector<double> SoftSensor::gap_variances(const Matrix& x) const {
  const Index width = x.rows();
  std::vector<double> variances(x.columns());
  std::vector<double> centre(width);
  for (Index first = 0; first < x.columns(); first += kGapCasesAtOnce) {
    std::vector<double> points;
    std::vector<Index> starts{0};
    for (Index s = first; s < std::min(first + kGapCasesAtOnce, x.columns()); ++s) {
      for (Index j = 0; j < width; ++j) centre[j] = x(j, s);
      const Matrix directions = imputer.fill(centre, kMostDirections);
      points.insert(points.end(), centre.begin(), centre.end());
      for (Index k = 0; k < 2 * directions.columns(); ++k) {
        const double sign = k % 2 == 0 ? 1.0 : -1.0;
        for (Index j = 0; j < width; ++j) points.push_back(centre[j] + sign * directions(j, k / 2));
      }
      starts.push_back(std::ssize(points) / width);
    }
    const std::vector<double> values =
        blend_members(Matrix::transpose_of({points.data(), starts.back(), width, width})).values;
    for (Index g = 0; g + 1 < std::ssize(starts); ++g) {
      for (Index k = starts[g] + 1; k < starts[g + 1]; ++k) {
        variances[first + g] += 0.5 * std::pow(values[k] - values[starts[g]], 2);
      }
    }
  }
  return variances;
}

bool SoftSensor::within_range(std::span<const double> features) const {
  for (std::size_t j = 0; j < features.size(); ++j) {
    const bool outside = features[j] < least[j] || features[j] > greatest[j];
    if (outside && !map.features[j].is_calendar()) return false;
  }
  return true;
}

std::vector<double> SoftSensor::usual_features() const {
  std::vector<double> values = median;
  std::vector<Index> commonest(map.inputs.size(), -1);  // the feature of each input's word
  for (Index j = 0; j < features(); ++j) {
    const Feature& feature = map.features[j];
    const double next = feature.is_calendar() || map.lags > 0 ? map.next_value(feature) : kNaN;
    if (!std::isnan(next)) values[j] = next;
    if (feature.kind != Feature::Kind::kWord) continue;
    values[j] = 0.0;
    Index& best = commonest[feature.input];
    const double to_beat = best >= 0 ? imputer.scales(best, 0) : feature.part > 0 ? 0.5 : 0.0;
    if (imputer.scales(j, 0) > to_beat) best = j;
  }
  for (const Index j : commonest) {
    if (j >= 0) values[j] = 1.0;
  }
  return values;
}

void SoftSensor::survey(const Matrix& x) {
  for (Index j = 0; j < x.rows(); ++j) {
    least.push_back(std::ranges::min(x.row(j)));
    median.push_back(quantile(x.row(j), 0.5));
    greatest.push_back(std::ranges::max(x.row(j)));
  }
  support = Support::of(x);
}

void SoftSensor::prepare_to_adapt(const Matrix& x, std::span<const double> importance) {
  const Predictions usual = predict(x);
  adaptation = {};
  adaptation.choose_features(scales_of(x, Scale::of_spread), importance);
  adaptation.centre = mean(usual.values);
  const double spread = deviation(usual.values);
  // Even an exact model needs a unit for errors.
  adaptation.error = std::max({mean(usual.margins) / kNormalMargin, 1e-6 * spread,
                               1e-12 * std::abs(adaptation.centre), 1e-100});
  adaptation.spread = std::max(spread, adaptation.error);
}

std::uint64_t SoftSensor::checksum() const {
  std::uint64_t sum = 0;
  for (const Member& member : members) {
    sum = mix_numbers(sum, {&member.weight, 1});
    for (const Term& term : member.terms) {
      for (const NamedMatrix& array : term.arrays) sum = mix_numbers(sum, array.values.values());
    }
  }
  return sum;
}

void SoftSensor::check() const {
  map.check();
  if (std::ssize(least) != features() || median.size() != least.size() ||
      greatest.size() != least.size()) {
    refuse("its inputs and ranges disagree");
  }
  if (imputer || map.uses(Feature::Kind::kWord)) imputer.check(features());
  margin.check(features());
  support.check(features());
  if (members.empty()) refuse("it has no members");
  for (const Member& member : members) {
    if (!(member.weight > 0.0 && member.weight <= 1.0)) refuse("a weight is {}", member.weight);
    for (const Term& term : member.terms) skerry::check(term, features());
  }
}

}  // namespace skerry
