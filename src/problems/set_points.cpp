#include "problems/set_points.hpp"

namespace skerry {
namespace {

class SetPointObjective final : public Objective {
 public:
  explicit SetPointObjective(std::shared_ptr<const SetPoints> search) : search_(std::move(search)) {
    for (const Sensor& sensor : search_->sensors) gauges_.emplace_back(sensor.model.support);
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
      const std::vector<double> values = sensor.model.predict(x).values;
      if (k == 0) put(0, values, 1.0, 0.0);
      for (Index r = 0; r < std::ssize(requirements); ++r) {
        const auto [wanted_of, limit, floor] = requirements[r];
        if (wanted_of == k) put(1 + r, values, floor ? -1.0 : 1.0, limit);
      }
      if (search_->extrapolate) continue;
      put(1 + std::ssize(requirements) + k, gauges_[k].remoteness(x), 1.0, 1.0);
    }
  }

 private:
  std::shared_ptr<const SetPoints> search_;
  std::vector<SupportGauge> gauges_;
};

}  // namespace

Matrix Sensor::features_of(PointsView points) const {
  Matrix x(std::ssize(variables), points.size());
  for (Index i = 0; i < points.size(); ++i) {
    for (Index j = 0; j < x.rows(); ++j) x(j, i) = points[i](variables[j]);
  }
  return x;
}

std::unique_ptr<Objective> open_set_points(std::shared_ptr<const SetPoints> search) {
  return std::make_unique<SetPointObjective>(std::move(search));
}

}  // namespace skerry
