#include "fit/adapting.hpp"

#include <algorithm>

#include "data/statistics.hpp"

namespace skerry {
namespace {

constexpr Index kMostCases = 2000;

Predictions follow(Adapter& adapter, const FrozenRun& run, Index first) {
  Predictions adapted{{}, {}, run.predicted.floor};
  std::vector<double> features(run.samples.inputs());
  for (Index s = first; s < run.samples.size(); ++s) {
    if (s > first && !run.folds.empty() && run.folds[s] != run.folds[s - 1]) {
      adapter.forget_errors();
    }
    for (Index j = 0; j < run.samples.inputs(); ++j) features[j] = run.samples.x(j, s);
    const Estimate estimate = adapter.predict(features, run.predicted.at(s), run.places[s]);
    adapted.values.push_back(std::max(estimate.value, adapted.floor));
    adapted.margins.push_back(estimate.margin);
    adapter.learn(run.samples.y[s]);
  }
  return adapted;
}

}  // namespace

Predictions learn_to_adapt(SoftSensor& model, const FrozenRun& validation) {
  const std::span<const double> y = validation.samples.y;
  Adaptation start = model.adaptation;
  start.error = std::max(Errors::of(y, validation.predicted.values).rmse, 1e-3 * start.error);
  std::vector<double> spacings;
  for (std::size_t s = 1; s < y.size(); ++s) {
    spacings.push_back(static_cast<double>(validation.places[s] - validation.places[s - 1]));
  }
  start.spacing = quantile(spacings, 0.5);

  const Index first = std::max<Index>(0, std::ssize(y) - kMostCases);
  Predictions best;
  double least_error = kInfinity;
  for (const double penalty : {100.0, 20.0, 4.0}) {
    start.penalty = penalty;
    Adapter adapter(start);
    Predictions adapted = follow(adapter, validation, first);
    const double error = Errors::of(y.subspan(first), adapted.values).rmse;
    if (!(error < least_error)) continue;
    least_error = error;
    best = std::move(adapted);
    model.adaptation = adapter.adaptation();
  }
  return best;
}

Predictions adapt_along(const SoftSensor& model, const FrozenRun& run) {
  Adapter adapter(model.adaptation);
  return follow(adapter, run, 0);
}

}  // namespace skerry
