#pragma once

#include <map>

#include "models/applicability.hpp"
#include "skerry/core/problem.hpp"

namespace skerry {

// A fitted model whose features follow from a problem's variables.
struct Sensor {
  struct Source {
    Index variable = -1;
    std::map<double, double> places;  // for words: each choice's place among the model's
  };

  SoftSensor model;
  FitReport report;
  std::vector<Source> sources;  // of each feature

  // Given its variable's value.
  double feature_at(Index feature, double value) const;
  // x(feature, point)
  Matrix features_of(PointsView points) const;
};

// A limit on what one of the sensors predicts.
struct Requirement {
  Index sensor;
  double limit;
  bool floor;  // otherwise a ceiling
};

// What one of the models says of a point.
struct Reading {
  std::string target;
  double value;
  double lower;  // of the 90% interval
  double upper;
  double plain;       // the model's own prediction, which differs where outlying readings draw it
  double typical;     // its prediction for a typical row with the same fixed inputs
  std::string doubt;  // why not to trust it, if there is a reason
};

// The search for the settings at which the first sensor predicts best.
struct SetPoints {
  std::vector<Variable> variables;
  std::vector<Sensor> sensors;
  std::vector<Requirement> requirements;
  bool maximize = false;
  bool extrapolate = false;

  // The requirements; then, unless extrapolating, each sensor's doubt less 1.
  Index constraints() const {
    return std::ssize(requirements) + (extrapolate ? 0 : std::ssize(sensors));
  }

  // One for each sensor.
  std::vector<Reading> readings_at(std::span<const double> point) const;
};

std::unique_ptr<Objective> open_set_points(std::shared_ptr<const SetPoints> search);

}  // namespace skerry
