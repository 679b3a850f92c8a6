#include "models/corrections.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "skerry/core/archive.hpp"

namespace skerry {
namespace {

constexpr double kLinearNoise = 0.5;

constexpr std::size_t kLongestWindow = 128;
constexpr std::size_t kDroppedAtOnce = 32;  // dropping any means factoring anew
constexpr double kWindowNoise = 0.3;
constexpr double kSharedLevel = 0.5;
constexpr double kReach = 2.0;       // in the inputs
constexpr double kDuration = 300.0;  // in measurements

double dot(std::span<const double> a, std::span<const double> b) {
  return std::transform_reduce(a.begin(), a.end(), b.begin(), 0.0);
}

double distance(std::span<const double> a, std::span<const double> b) {
  const auto square = [](double u, double v) { return (u - v) * (u - v); };
  return std::sqrt(std::transform_reduce(a.begin(), a.end(), b.begin(), 0.0, std::plus(), square));
}

}  // namespace

LinearCorrection::LinearCorrection(const std::vector<double>& variances, std::vector<double> wander)
    : coefficients_(variances.size()),
      covariance_(std::ssize(variances), std::ssize(variances)),
      wander_(std::move(wander)) {
  for (Index j = 0; j < covariance_.rows(); ++j) covariance_(j, j) = variances[j];
}

double LinearCorrection::predict(std::vector<double> x) {
  x_ = std::move(x);
  return dot(x_, coefficients_);
}

void LinearCorrection::learn(double error) {
  std::vector<double> gain(x_.size());
  for (Index j = 0; j < std::ssize(gain); ++j) gain[j] = dot(covariance_.row(j), x_);
  const double precision = 1.0 / (dot(gain, x_) + kLinearNoise);
  const double surprise = error - dot(x_, coefficients_);
  for (Index i = 0; i < std::ssize(gain); ++i) {
    coefficients_[i] += gain[i] * precision * surprise;
    for (Index j = 0; j < std::ssize(gain); ++j) covariance_(i, j) -= gain[i] * gain[j] * precision;
    // A direction that the inputs never take must not grow ever more doubtful.
    if (covariance_(i, i) < 1000.0 * wander_[i]) covariance_(i, i) += wander_[i];
  }
}

void LinearCorrection::fields(Archive& archive) {
  archive("coefficients", coefficients_);
  archive("covariance", covariance_);
  archive("wander", wander_);
}

// One more row of Cholesky's factor, which also gives the mean there.
WindowCorrection::Values WindowCorrection::predict(std::vector<double> x) {
  const Index count = std::ssize(cases_);
  std::vector<double> row(count + 1);
  const double ageing = std::exp(-1.0 / kDuration);
  double recency = 1.0;
  for (Index i = count - 1; i >= 0; --i) {
    recency *= ageing;
    row[i] = (std::exp(-distance(x, cases_[i].x) / kReach) + kSharedLevel) * recency;
  }
  expected_ = {};
  for (Index i = 0; i < count; ++i) {
    const Case& earlier = cases_[i];
    row[i] = (row[i] - dot(std::span(row).first(i), earlier.row)) / earlier.row[i];
    for (const int k : {0, 1}) expected_[k] += row[i] * earlier.whitened[k];
  }
  row[count] = std::sqrt(1.0 + kSharedLevel + kWindowNoise - dot(row, row));
  next_ = {std::move(x), {}, {}, std::move(row)};
  return expected_;
}

void WindowCorrection::learn(Values values) {
  const auto append = [this](Values known) {
    next_.values = known;
    for (const int k : {0, 1}) next_.whitened[k] = (known[k] - expected_[k]) / next_.row.back();
    cases_.push_back(std::move(next_));
  };
  append(values);
  if (cases_.size() < kLongestWindow) return;
  std::vector<Case> all = std::exchange(cases_, {});
  for (Case& kept : std::span(all).subspan(kDroppedAtOnce)) {
    predict(std::move(kept.x));
    append(kept.values);
  }
}

void WindowCorrection::Case::fields(Archive& archive) {
  archive("x", x);
  archive("values", values);
  archive("whitened", whitened);
  archive("row", row);
}

void WindowCorrection::fields(Archive& archive) { archive("cases", cases_); }

Corrections::Corrections(std::vector<double> weights, double spread)
    : weights_(std::move(weights)), spread_(spread) {
  // Of a constant, the prediction and the inputs.
  std::vector<double> variances{1.0, 0.2};
  variances.resize(2 + weights_.size(), 0.5 / static_cast<double>(weights_.size()));
  std::vector<double> wander = variances;
  for (double& variance : wander) variance *= 0.01;
  wander[0] *= 5.0;
  linear_ = LinearCorrection(variances, wander);
}

std::array<double, kCorrections> Corrections::propose(std::span<const double> scores,
                                                      double predicted, double freshness) {
  predicted_ = predicted;
  std::vector<double> regressors{1.0, std::clamp(predicted / spread_, -5.0, 5.0)};
  regressors.insert(regressors.end(), scores.begin(), scores.end());
  std::vector<double> place(scores.size());
  std::ranges::transform(scores, weights_, place.begin(), std::multiplies());
  const double linear = linear_.predict(std::move(regressors));
  const auto [nearby_error, nearby_predicted] = window_.predict(std::move(place));
  if (count_ == 0) return {};

  // The last three matter where the target moves more slowly than the model's predictions do.
  return {slow_bias_,
          fast_bias_ - slow_bias_,
          linear - slow_bias_,
          nearby_error - slow_bias_,
          freshness * (last_errors_[0] - slow_bias_),
          freshness * (last_errors_[1] - slow_bias_),
          freshness * (last_measured_ - predicted - slow_bias_),
          freshness * (usual_predicted_ - predicted),
          freshness * (nearby_predicted - predicted)};
}

void Corrections::learn(double error) {
  ++count_;
  // The first errors are averaged, together with three imagined ones of zero.
  const double least_rate = 1.0 / static_cast<double>(count_ + 3);
  slow_bias_ += std::max(0.05, least_rate) * (error - slow_bias_);
  fast_bias_ += 0.3 * (error - fast_bias_);
  last_errors_ = {error, count_ > 1 ? last_errors_[0] : error};
  last_measured_ = predicted_ + error;
  usual_predicted_ += (count_ > 1 ? 0.1 : 1.0) * (predicted_ - usual_predicted_);
  linear_.learn(error);
  window_.learn({error, predicted_});
}

void Corrections::fields(Archive& archive) {
  archive("weights", weights_);
  archive("spread", spread_);
  archive("count", count_);
  archive("slow_bias", slow_bias_);
  archive("fast_bias", fast_bias_);
  archive("last_errors", last_errors_);
  archive("last_measured", last_measured_);
  archive("usual_predicted", usual_predicted_);
  archive("linear", linear_);
  archive("window", window_);
}

}  // namespace skerry
