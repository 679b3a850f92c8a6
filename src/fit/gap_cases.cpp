#include "fit/gap_cases.hpp"

#include <algorithm>
#include <cmath>

#include "data/statistics.hpp"
#include "models/learner.hpp"
#include "models/soft_sensor.hpp"

namespace skerry {
namespace {

constexpr Index kMostCases = 5000;
constexpr double kLeastGain = 0.9;

}  // namespace

std::vector<Index> cases_worth_learning(const Dataset& data) {
  const Samples& train = data.train;
  const CaseDetails& details = data.train_details;
  const Index count = train.size();
  if (details.gap_cases.empty() || count < 4 * kLeastCases) return indices(count);

  SoftSensor ridge;
  ridge.imputer = data.imputer;
  ridge.members = {{"ridge", 1.0, make_learner({}, train.thinned(kMostCases), 0)->train({})}};
  const std::vector<double> variances = details.by_case(ridge.gap_variances(details.with_gaps));
  std::vector<Index> cases = ascending_order(variances);

  // The noise of the surer half is the noise without gaps.
  const Index half = ceil_div(count, 2);
  const Samples sure = train.pick(std::span(cases).first(half)).thinned(kMostCases);
  const std::vector<double> predicted = predict(ridge.members[0].terms, sure.x);
  double noise = 0.0;
  for (Index s = 0; s < sure.size(); ++s) {
    noise += std::pow(sure.y[s] - predicted[s], 2) / sure.size();
  }

  // The variance of what is learnt from k cases goes as their mean noise over k.
  std::vector<double> doubts{kInfinity};
  double sum = 0.0;
  for (Index k = 1; k <= count; ++k) {
    sum += noise + variances[cases[k - 1]];
    doubts.push_back(k < half ? kInfinity : sum / static_cast<double>(k * k));
  }
  const auto least = std::ranges::min_element(doubts);
  if (*least < kLeastGain * doubts.back()) cases.resize(least - doubts.begin());
  std::ranges::sort(cases);
  return cases;
}

}  // namespace skerry
