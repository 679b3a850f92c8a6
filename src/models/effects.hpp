#pragma once

#include "models/soft_sensor.hpp"
#include "skerry/fit_report.hpp"

// What a model makes of each source of its features: an input with its lags or its words, the
// target's past, or a cycle of the calendar.
namespace skerry {

inline constexpr std::array kWeekdays{"Mon", "Tue", "Wed", "Thu", "Fri", "Sat", "Sun"};

// A feature's value when its source has this one: a reading, a word's place, an hour, a weekday
// from Monday or a day of the year.
double value_at(const Feature& feature, double place);

// How far the predictions for x(feature, case) move when a source's values are shuffled among the
// cases, as shares of the total. Greatest first.
std::vector<Importance> importance_of_sources(const SoftSensor& model, const Matrix& x);

// Each feature's part of its source's share.
std::vector<double> importance_of_features(const FeatureMap& map,
                                           const std::vector<Importance>& sources);

// For each main source, the mean prediction as it alone is varied (partial dependence).
std::vector<EffectPoint> main_effects(const SoftSensor& model, const Matrix& x,
                                      const std::vector<Importance>& sources);

}  // namespace skerry
