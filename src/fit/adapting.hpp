#pragma once

#include "data/dataset.hpp"
#include "models/soft_sensor.hpp"
#include "skerry/fit_report.hpp"

namespace skerry {

// A frozen model's predictions for measured cases of a log, in time order.
struct FrozenRun {
  const Samples& samples;
  std::vector<Index> places;
  const Predictions& predicted;
  std::vector<Index> folds = {};  // each case's, if different models predicted them
};

// Trains the model's way of adapting on its forward validation. Returns what that way predicted
// there, for the last cases if they are many.
Predictions learn_to_adapt(SoftSensor& model, const FrozenRun& validation);

// What `predict --adapt` would say of these cases.
Predictions adapt_along(const SoftSensor& model, const FrozenRun& run);

}  // namespace skerry
