#include "problems/set_points.hpp"

#include <algorithm>
#include <cmath>

#include "data/statistics.hpp"
#include "models/effects.hpp"

namespace skerry {
namespace {

// The training cases that are nearest in the fixed inputs, with those inputs put in.
Matrix comparable_cases(const Sensor& sensor, const std::vector<Variable>& variables) {
  const Support& support = sensor.model.support;
  Matrix cases = support.cases;
  std::vector<double> squares(cases.columns());
  bool any_fixed = false;
  for (Index j = 0; j < cases.rows(); ++j) {
    const Variable& variable = variables[sensor.sources[j].variable];
    if (variable.lower != variable.upper) continue;
    any_fixed = true;
    const double fixed = sensor.feature_at(j, variable.lower);
    for (Index s = 0; s < cases.columns(); ++s) {
      squares[s] += std::pow((cases(j, s) - fixed) * support.scales(j, 1), 2);
      cases(j, s) = fixed;
    }
  }
  if (!any_fixed) return cases;
  // Rows that tie, as those with one word do, are all as comparable.
  const double reach = quantile(squares, std::clamp(10.0 / cases.columns(), 0.05, 1.0));
  std::vector<Index> near = indices(cases.columns());
  std::erase_if(near, [&](Index s) { return squares[s] > reach; });
  return cases.pick_columns(near);
}

ApplicabilityDomain domain_of(const SetPoints& search, Index k) {
  const Sensor& sensor = search.sensors[k];
  ApplicabilityDomain::Wanted wanted;
  if (k == 0) (search.maximize ? wanted.high : wanted.low) = true;
  wanted.freely = search.requirements.empty() &&
                  std::ranges::none_of(search.variables,
                                       [](const Variable& v) { return v.choices.size() > 1; });
  for (const Requirement& requirement : search.requirements) {
    if (requirement.sensor == k) (requirement.floor ? wanted.high : wanted.low) = true;
  }
  Matrix cases = comparable_cases(sensor, search.variables);
  for (Index j = 0; j < cases.rows(); ++j) {
    const Variable& variable = search.variables[sensor.sources[j].variable];
    if (sensor.model.map.features[j].kind != Feature::Kind::kReading || !variable.choices.empty()) {
      continue;
    }
    for (double& value : cases.row(j)) {
      value = std::min(std::max(value, variable.lower), variable.upper);
    }
  }
  return {sensor.model, sensor.report, cases, wanted};
}

class SetPointObjective final : public Objective {
 public:
  explicit SetPointObjective(std::shared_ptr<const SetPoints> search) : search_(std::move(search)) {
    for (Index k = 0; k < std::ssize(search_->sensors) && !search_->extrapolate; ++k) {
      domains_.push_back(domain_of(*search_, k));
    }
  }

  void evaluate(const Batch& batch) override {
    const auto put = [&batch](Index output, const std::vector<double>& values, double sign,
                              double limit) {
      for (Index i = 0; i < batch.size(); ++i) {
        batch.outputs[i * batch.width + output] = sign * (values[i] - limit);
      }
    };
    const std::vector<Requirement>& requirements = search_->requirements;
    for (Index k = 0; k < std::ssize(search_->sensors); ++k) {
      const Sensor& sensor = search_->sensors[k];
      const Matrix x = sensor.features_of(batch.points);
      const auto [said, doubts] = search_->extrapolate
                                      ? ApplicabilityDomain::Verdict{sensor.model.predict(x), {}}
                                      : domains_[k].judge(x);
      const std::vector<double>& values = said.values;
      if (k == 0) put(0, values, 1.0, 0.0);
      for (Index r = 0; r < std::ssize(requirements); ++r) {
        const auto [wanted_of, limit, floor] = requirements[r];
        if (wanted_of == k) put(1 + r, values, floor ? -1.0 : 1.0, limit);
      }
      if (search_->extrapolate) continue;
      std::vector<double> ratios;
      ratios.reserve(doubts.size());
      for (const auto& doubt : doubts) ratios.push_back(doubt.ratio);
      put(1 + std::ssize(requirements) + k, ratios, 1.0, 1.0);
    }
  }

 private:
  std::shared_ptr<const SetPoints> search_;
  std::vector<ApplicabilityDomain> domains_;
};

}  // namespace

double Sensor::feature_at(Index feature, double value) const {
  const std::map<double, double>& places = sources[feature].places;
  return value_at(model.map.features[feature], places.empty() ? value : places.at(value));
}

Matrix Sensor::features_of(PointsView points) const {
  Matrix x(std::ssize(sources), points.size());
  for (Index i = 0; i < points.size(); ++i) {
    for (Index j = 0; j < x.rows(); ++j) x(j, i) = feature_at(j, points[i](sources[j].variable));
  }
  return x;
}

std::vector<Reading> SetPoints::readings_at(std::span<const double> point) const {
  std::vector<Reading> readings;
  for (Index k = 0; k < std::ssize(sensors); ++k) {
    const SoftSensor& model = sensors[k].model;
    const Matrix x = sensors[k].features_of(*Point(point));
    const Predictions plain = model.predict(x);
    const auto [guarded, doubts] = domain_of(*this, k).judge(x);
    const Predictions& said = extrapolate ? plain : guarded;
    const Predictions usual = model.predict(comparable_cases(sensors[k], variables));
    readings.push_back({model.map.target, said.values[0], said.lower(0), said.upper(0),
                        plain.values[0], quantile(usual.values, 0.5),
                        doubts[0].ratio > 1.0 ? doubts[0].reason : ""});
  }
  return readings;
}

std::unique_ptr<Objective> open_set_points(std::shared_ptr<const SetPoints> search) {
  return std::make_unique<SetPointObjective>(std::move(search));
}

}  // namespace skerry
