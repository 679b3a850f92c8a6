#include "models/applicability.hpp"

#include <algorithm>
#include <cmath>
#include <unordered_map>

#include "data/statistics.hpp"
#include "models/learner.hpp"
#include "numerics/lbfgs.hpp"

namespace skerry {
namespace {

constexpr double kLeastR2 = 0.05;
constexpr double kOutlying = 2.5;  // times the error that 90% of the rows stay within
constexpr double kMaterial = 0.5;  // deviations of the target; a smaller error is no outlier
constexpr double kBeyondRange = 0.05;
constexpr double kWiderMargin = 1.5;
constexpr double kHarmlessSpread = 1.0;  // of the margin

// Each training row's measured value less its prediction; by a model that never saw it, if any did.
std::vector<double> honest_errors(const FitReport& report) {
  const PredictedRows& train = report.sets[kTrainRows];
  const PredictedRows& held_out = report.sets[kValidationRows];
  std::unordered_map<Index, double> unseen;
  for (std::size_t s = 0; s < held_out.rows.size(); ++s) {
    unseen.emplace(held_out.rows[s], held_out.predicted[s]);
  }
  std::vector<double> errors;
  for (std::size_t s = 0; s < train.rows.size(); ++s) {
    const auto found = unseen.find(train.rows[s]);
    errors.push_back(train.measured[s] -
                     (found != unseen.end() ? found->second : train.predicted[s]));
  }
  return errors;
}

double usual_size(std::span<const double> a, std::span<const double> b, double share) {
  std::vector<double> sizes(a.size());
  std::ranges::transform(a, b, sizes.begin(), [](double u, double v) { return std::abs(u - v); });
  return quantile(sizes, share);
}

}  // namespace

// Under drift the mean of the earlier rows is itself poor, so the model must beat both it and the
// mean of the held-out rows, by more than few rows could by chance.
bool beats_the_mean(const FitReport& report) {
  const Errors& own = report.compared.at(0).errors[kValidationRows];
  double r2 = own.r2;
  for (const ModelErrors& rival : report.compared) {
    if (rival.name != "mean") continue;
    r2 = std::min(r2, 1.0 - std::pow(own.rmse / rival.errors[kValidationRows].rmse, 2));
  }
  return r2 > std::max(kLeastR2, 4.0 / std::ssize(report.sets[kValidationRows].rows));
}

ApplicabilityDomain::ApplicabilityDomain(const SoftSensor& model, const FitReport& report,
                                         const Matrix& ordinary, Wanted wanted)
    : model_(model), wanted_(wanted), gauge_(model.support) {
  const PredictedRows& train = report.sets[kTrainRows];
  const PredictedRows& held_out = report.sets[kValidationRows];
  const double limit =
      std::max(kOutlying * usual_size(held_out.measured, held_out.predicted, kCoverage),
               kMaterial * deviation(train.measured));
  const std::vector<double> errors = honest_errors(report);
  std::vector<bool> outlying(errors.size());
  bool alluring = false;
  for (std::size_t s = 0; s < errors.size(); ++s) {
    outlying[s] = std::abs(errors[s]) > limit;
    alluring = alluring || beyond(errors[s], -limit, limit) > 0.0;
    if (outlying[s]) continue;
    least_ = std::min(least_, train.measured[s]);
    greatest_ = std::max(greatest_, train.measured[s]);
  }
  if (alluring) fit_without_outliers(train, outlying);
  learn_usual_sureness(ordinary);
}

// Smaller is better.
double ApplicabilityDomain::worse_end(const Predictions& said, Index s) const {
  return said.margins[s] + (wanted_.low ? said.values[s] : -said.values[s]);
}

void ApplicabilityDomain::learn_usual_sureness(const Matrix& ordinary) {
  const Blend blended = model_.blend_members(ordinary);
  const Predictions said = model_.with_margins(ordinary, blended);
  std::vector<double> spreads;
  std::vector<double> ends;
  for (Index s = 0; s < ordinary.columns(); ++s) {
    spreads.push_back(said.margins[s] > 0.0 ? blended.spreads[s] / said.margins[s] : 0.0);
    ends.push_back(worse_end(said, s));
  }
  widest_margin_ = kWiderMargin * quantile(said.margins, kCoverage);
  widest_spread_ = std::max(kHarmlessSpread, quantile(spreads, kCoverage));
  if (!wanted_.freely) return;
  std::vector<Index> best = ascending_order(ends);
  best.resize(ceil_div(ordinary.columns(), 20));
  sure_end_ = ends[best.back()];
  sure_margin_ = kWiderMargin * quantile(pick(said.margins, best), 0.5);
}

// A smooth LS-SVM on the cases that the model's support has kept.
void ApplicabilityDomain::fit_without_outliers(const PredictedRows& train,
                                               const std::vector<bool>& outlying) {
  constexpr Index kEvaluations = 25;
  const Matrix& cases = model_.support.cases;
  const std::vector<Index> rows = evenly_spaced(std::ssize(train.rows), cases.columns());
  std::vector<Index> sound = indices(std::ssize(rows));
  std::erase_if(sound, [&](Index s) { return outlying[rows[s]]; });
  const Samples samples{cases.pick_columns(sound), pick(train.measured, pick(rows, sound)), sound};
  const auto learner = make_learner({.family = Family::kLssvm,
                                     .fitness = Fitness::kEvidence,
                                     .on_ridge = model_.map.lags > 0,
                                     .economical = true,
                                     .warp_inputs = true},
                                    samples, 1);
  const auto slope = [&](auto genes, auto gradient) { return learner->slope(genes, gradient); };
  second_opinion_ = learner->train(descend(slope, learner->genome().untuned, kEvaluations, 0.3).x);
  usual_difference_ =
      std::abs(model_.shift) +
      usual_size(predict(second_opinion_, samples.x), model_.blend_members(samples.x).values, 0.75);
}

double ApplicabilityDomain::beyond(double value, double low_bound, double high_bound) const {
  return std::max(wanted_.low ? low_bound - value : -kInfinity,
                  wanted_.high ? value - high_bound : -kInfinity);
}

ApplicabilityDomain::Verdict ApplicabilityDomain::judge(const Matrix& x) const {
  const Blend blended = model_.blend_members(x);
  Predictions said = model_.with_margins(x, blended);
  const std::vector<double> remoteness = gauge_.remoteness(x);
  const std::vector<double> second = predict(second_opinion_, x);
  const double range = greatest_ - least_;
  const double allowance = kBeyondRange * range + std::abs(model_.shift);
  std::vector<Doubt> doubts(x.columns());
  for (Index s = 0; s < x.columns(); ++s) {
    const auto consider = [&](double ratio, const char* reason) {
      if (ratio > doubts[s].ratio) doubts[s] = {ratio, reason};
    };
    double& value = said.values[s];
    if (!second_opinion_.empty()) {
      if (wanted_.low) value = std::max(value, second[s] - usual_difference_);
      if (wanted_.high) {
        value = std::min(value, std::max(second[s] + usual_difference_, said.floor));
      }
    }
    consider(said.margins[s] / widest_margin_, "the interval is unusually wide here");
    consider(blended.spreads[s] / said.margins[s] / widest_spread_,
             "the model's members disagree here");
    consider(
        std::min(said.margins[s] / sure_margin_, 1.0 + (worse_end(said, s) - sure_end_) / range),
        "settings about as good are surer");
    // A series may well trend out of its range.
    if (model_.map.lags == 0) {
      consider(1.0 + beyond(value, least_ - allowance, greatest_ + allowance) / range,
               "no such value was ever measured");
    }
    consider(remoteness[s], "too few training rows are like this");
  }
  return {std::move(said), std::move(doubts)};
}

}  // namespace skerry
