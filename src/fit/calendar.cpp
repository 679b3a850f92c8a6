#include "fit/calendar.hpp"

#include <algorithm>
#include <cmath>

#include "data/splits.hpp"
#include "data/statistics.hpp"
#include "models/learner.hpp"

namespace skerry {
namespace {

constexpr Index kMostCases = 2000;
constexpr Index kFewestCases = 40;

// Each held-out case's squared error, by boosted trees on top of a ridge.
std::vector<double> forward_losses(const Samples& samples) {
  const Design design{
      .family = Family::kBoosting, .serial = true, .on_ridge = true, .restrained = true};
  std::vector<double> losses;
  for (const Fold& fold : make_folds(samples, Split::kForward, 0)) {
    const std::vector<Term> terms = make_learner(design, samples.pick(fold.learnt), 0)->train({});
    const Samples held_out = samples.pick(fold.held_out);
    std::vector<double> errors = predict(terms, held_out.x);
    std::ranges::transform(errors, held_out.y, errors.begin(), std::minus());
    // Drift shifts a whole fold, and would drown what a cycle explains within it.
    const double bias = mean(errors);
    for (const double error : errors) {
      losses.push_back(std::pow(error - bias, 2) + 0.25 * bias * bias);
    }
  }
  return losses;
}

bool is_clear_gain(const std::vector<double>& before, const std::vector<double>& after) {
  std::vector<double> gains(before.size());
  std::ranges::transform(before, after, gains.begin(), std::minus());
  return mean(gains) >
         std::max(0.03 * mean(before), 2.5 * deviation(gains) / std::sqrt(gains.size()));
}

}  // namespace

void add_helpful_calendar(Dataset& data) {
  if (data.calendar.empty()) return;
  // A random choice, since every nth row might always be at one hour.
  std::vector<Index> cases = random_order(data.train.size(), 0);
  std::erase_if(cases, [&](Index s) { return std::isnan(data.train_details.times[s]); });
  if (std::ssize(cases) < kFewestCases) return;
  cases.resize(std::min(std::ssize(cases), kMostCases));
  std::ranges::sort(cases);
  const Samples samples = data.train.pick(cases);
  const std::vector<double> times = pick(data.train_details.times, cases);

  std::vector<Feature> chosen;
  std::vector<double> losses = forward_losses(samples);
  for (const Feature::Kind cycle : data.calendar) {
    std::vector<Feature> tried = chosen;
    std::ranges::copy(calendar_features(cycle), std::back_inserter(tried));
    if (data.map.size() + std::ssize(tried) > kMostFeatures) break;
    std::vector<double> new_losses = forward_losses(with_calendar(samples, times, tried));
    if (!is_clear_gain(losses, new_losses)) continue;
    chosen = std::move(tried);
    losses = std::move(new_losses);
  }
  if (!chosen.empty()) data.add_calendar(chosen);
}

}  // namespace skerry
