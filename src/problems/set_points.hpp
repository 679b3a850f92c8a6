#pragma once

#include "models/model.hpp"
#include "skerry/core/problem.hpp"

namespace skerry {

// A fitted model whose features are among a problem's variables.
struct Sensor {
  Model model;
  std::vector<Index> variables;  // behind each feature

  // x(feature, point)
  Matrix features_of(PointsView points) const;
};

// A limit on what one of the sensors predicts.
struct Requirement {
  Index sensor;
  double limit;
  bool floor;  // otherwise a ceiling
};

// The search for the settings at which the first sensor predicts best.
struct SetPoints {
  std::vector<Sensor> sensors;
  std::vector<Requirement> requirements;
  bool extrapolate = false;

  // The requirements; then, unless extrapolating, each sensor's remoteness less 1.
  Index constraints() const {
    return std::ssize(requirements) + (extrapolate ? 0 : std::ssize(sensors));
  }
};

std::unique_ptr<Objective> open_set_points(std::shared_ptr<const SetPoints> search);

}  // namespace skerry
