#include "algorithms/model/local_model.hpp"

#include <algorithm>
#include <cmath>

#include "skerry/core/archive.hpp"

namespace skerry {
namespace {

constexpr Index kConstraintsLearning = 6;  // in one fit; if there are more, they take turns
constexpr double kSafeDistance = 1.0;      // from the limit, in ranges of the values

Matrix features_of(const FeatureSpace& feature_space, const Box& box,
                   const EvaluationHistory& history, ConstRow centre,
                   std::span<const Index> chosen) {
  Points x(box.dimension(), std::ssize(chosen));
  for (Index i = 0; i < x.size(); ++i) x[i].copy(history.point(chosen[i]));
  return feature_space.features(box, centre, x);
}

}  // namespace

LocalModel::LocalModel(const Tuning& tuning, const Problem& problem)
    : tuning_(tuning), problem_(problem), feature_space_(problem.space) {
  reset();
}

void LocalModel::reset() {
  models_.assign(problem_.constraints() + 2, Surrogate(tuning_, feature_space_));
  frame_ = Frame(feature_space_.size());
  sides_.clear();
}

void LocalModel::fit(const Box& box, const EvaluationHistory& history, ConstRow centre,
                     std::span<const Index> chosen, Index evaluations) {
  std::vector<Index> worked;
  std::vector<double> values;
  std::vector<double> labels;
  for (const Index i : chosen) {
    const Score f = history.score(i);
    labels.push_back(f.failed() ? 1.0 : -1.0);
    if (f.failed()) continue;
    worked.push_back(i);
    values.push_back(f.value);
  }
  const Matrix features = features_of(feature_space_, box, history, centre, worked);
  models_[0].fit(features, values, evaluations, false);

  sides_.clear();
  const Index turns = ceil_div(problem_.constraints(), kConstraintsLearning);
  for (Index c = 0; c < problem_.constraints(); ++c) {
    for (std::size_t i = 0; i < worked.size(); ++i) values[i] = history.constraints(worked[i])[c];
    fit_constraint(c, features, values, (c + fits_) % turns == 0 ? evaluations : 0);
  }
  ++fits_;
  if (evaluations > 0) average_frames();

  if (worked.size() == chosen.size()) return;
  Surrogate& failure = models_.back();
  failure.fit(features_of(feature_space_, box, history, centre, chosen), labels, evaluations, true);
  sides_.push_back({&failure, 1.0, failure.warp(0.0), kInfinity, true});
}

void LocalModel::fit_constraint(Index constraint, const Matrix& features,
                                std::vector<double> values, Index evaluations) {
  for (double& value : values) value = std::clamp(value, -1e308, 1e308);
  const bool equality = constraint >= problem_.inequalities;
  const auto [least, greatest] = std::ranges::minmax(values);
  if (least == greatest || (!equality && -greatest > kSafeDistance * (greatest - least))) return;

  Surrogate& model = models_[1 + constraint];
  model.fit(features, values, evaluations, false);
  if (!equality) return sides_.push_back({&model, 1.0, model.warp(0.0), kInfinity});
  const double low = model.warp(-problem_.tolerance);
  const double high = model.warp(problem_.tolerance);
  sides_.push_back({&model, 1.0, high, 0.45 * (high - low)});
  sides_.push_back({&model, -1.0, low, 0.45 * (high - low)});
}

void LocalModel::average_frames() {
  frame_ = models_[0].frame();
  if (sides_.empty()) return;
  Matrix sum = frame_.metric();
  for (const Side& side : sides_) {
    if (side.sign < 0.0) continue;
    const Matrix& t = side.model->frame().forward();
    dense::multiply(sum, dense::Into::kAdd, dense::Left::plain(t), t);
  }
  frame_ = Frame(sum);
  frame_.normalise();
}

void LocalModel::fields(Archive& archive) {
  for (Surrogate& model : models_) archive("surrogate", model);
  archive("frame", frame_);
  archive("fits", fits_);
}

}  // namespace skerry
