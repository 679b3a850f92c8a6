#include "algorithms/model/acquisition.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

namespace skerry {
namespace {

constexpr double kTail = -12.0;  // below this, asymptotic series take over
constexpr double kVeto = -1e4;

double log_density(double z) { return -0.5 * (z * z + std::log(2.0 * std::numbers::pi)); }
double probability(double z) { return 0.5 * std::erfc(-z / std::numbers::sqrt2); }

}  // namespace

double log_expected_improvement(double z) {
  if (z > kTail) return std::log(std::exp(log_density(z)) + z * probability(z));
  const double r = 1.0 / (z * z);
  return log_density(z) + std::log(r * (1.0 - 3.0 * r + 15.0 * r * r));
}

double log_normal_probability(double z) {
  if (z > kTail) return std::log(probability(z));
  const double r = 1.0 / (z * z);
  return log_density(z) + std::log((1.0 - r + 3.0 * r * r) / -z);
}

Acquisition::Acquisition(const LocalModel& model, const Matrix& features, double best,
                         Index most_taken)
    : objective_(model.objective().predict(features, most_taken)),
      best_(best),
      log_feasibility_(features.columns()),
      taken_(features.columns()) {
  for (const LocalModel::Side& side : model.sides()) {
    const Posterior output = side.model->predict(features);
    for (Index j = 0; j < features.columns(); ++j) {
      const double room = side.sign * (side.limit - output.mean(j));
      log_feasibility_[j] += log_normal_probability(room / output.deviation(j));
      if (side.failure && room < 0.0) log_feasibility_[j] += kVeto * (1.0 - room);
    }
  }
  for (Index j = 0; j < features.columns(); ++j) bounds_.emplace_back(worth(j), j);
  std::ranges::make_heap(bounds_);
}

double Acquisition::worth(Index candidate) const {
  double worth = log_feasibility_[candidate];
  if (best_ < kInfinity) {
    const double deviation = objective_.deviation(candidate);
    worth += std::log(deviation) +
             log_expected_improvement((best_ - objective_.mean(candidate)) / deviation);
  }
  return std::isnan(worth) ? -kInfinity : worth;
}

void Acquisition::take(Index candidate) {
  taken_[candidate] = true;
  objective_.observe(candidate);
  const bool likely_feasible = log_feasibility_[candidate] > -std::numbers::ln2;
  if (likely_feasible && best_ < kInfinity) best_ = std::min(best_, objective_.mean(candidate));
}

std::optional<Index> Acquisition::take_best() {
  while (!bounds_.empty()) {
    std::ranges::pop_heap(bounds_);
    const Index candidate = bounds_.back().second;
    bounds_.pop_back();
    if (taken_[candidate]) continue;
    const double now = worth(candidate);
    if (bounds_.empty() || now >= bounds_.front().first) {
      take(candidate);
      return candidate;
    }
    bounds_.emplace_back(now, candidate);
    std::ranges::push_heap(bounds_);
  }
  return std::nullopt;
}

}  // namespace skerry
