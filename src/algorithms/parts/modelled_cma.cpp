#include "algorithms/parts/modelled_cma.hpp"

#include <cmath>
#include <numeric>

#include "core/subnormals.hpp"

namespace skerry {
namespace {

constexpr double kTrustedAgreement = 0.85;
constexpr Index kLeastChecked = 15;
constexpr Index kLargestGeneration = 128;
constexpr double kWorkBesideFit = 1e5;

}  // namespace

ModelledCma::ModelledCma(Cma cma, Index dimension, Index least_batch, double work)
    : least_batch_(least_batch), cma_(std::move(cma)), work_left_(work) {
  if (work <= 0.0) return;
  most_points_ = std::max(2 * QuadraticModel::most_terms(dimension), cma_.size());
  x_ = z_ = Points(dimension, most_points_);
  values_.resize(most_points_);
  checked_.resize(most_points_);
  const Index largest = std::max(kLargestGeneration, least_batch);
  queue_.reserve(largest);
  predicted_.reserve(largest);
  samples_ = Points(dimension, largest);
  trials_ = Population(dimension, largest);
  for (Points* rows : {&x_, &z_, &samples_}) rows->resize(0);
  trials_.resize(0);
  model_ = QuadraticModel(dimension, most_points_);
  optimum_ = optimum_in_box_ = Points(dimension, 1);
}

void ModelledCma::ask(const Search& search) {
  if (known_ == 0) begin_generation(search);
  if (!modelled_) return;
  const Index wanted = known_ == 0 ? 1 + cma_.size() / 50 : ceil_div(known_, 2);
  trials_.resize(std::min(std::max(wanted, least_batch_), cma_.size() - known_));
  for (Index i = 0; i < trials_.size(); ++i) trials_.x[i].copy(cma_.trials().x[queue_[known_ + i]]);
}

void ModelledCma::begin_generation(const Search& search) {
  cma_.ask(search);
  modelled_ = work_left_ > 0.0 && cma_.size() <= std::max(kLargestGeneration, least_batch_);
  if (!modelled_) return;
  if (cma_.generation() == 0) {
    x_.resize(0);
    newest_ = -1;
  }
  z_.resize(x_.size());
  samples_.resize(cma_.size());
  cma_.standardise(search.box, x_, tile_of(z_));
  cma_.standardise(search.box, cma_.trials().x, tile_of(samples_));
  queue_.resize(cma_.size());
  predicted_.resize(cma_.size());
  std::iota(queue_.begin(), queue_.end(), 0);
  refit();
}

void ModelledCma::tell(const Search& search) {
  if (!modelled_) return cma_.tell(search);
  // The model works on differences between values, which must not round to zero.
  const auto mode = Subnormals::restore(ScoreScale::of(trials_.f).value > 1.0);
  Scores& f = cma_.trials().f;
  for (Index i = 0; i < trials_.size(); ++i) {
    f[queue_[known_++]] = trials_.f[i];
    if (trials_.f[i].feasible()) remember(search.box, trials_.x[i], trials_.f[i].value);
  }
  // The model knows nothing of failures, so a generation that meets one is evaluated in full.
  const bool sound = std::all_of(queue_.begin(), queue_.begin() + known_,
                                 [&f](Index i) { return f[i].feasible(); });
  const bool fitted = refit();
  if (known_ == cma_.size() || (sound && fitted && agreement() >= kTrustedAgreement)) {
    end_generation(search.box, fitted);
    cma_.tell(search);
  }
}

void ModelledCma::remember(const Box& box, ConstRow x, double value) {
  newest_ = (newest_ + 1) % most_points_;
  x_.resize(std::max(x_.size(), newest_ + 1));
  z_.resize(x_.size());
  x_[newest_].copy(x);
  cma_.standardise(box, x, tile_of(z_[newest_]));
  values_[newest_] = value;
}

bool ModelledCma::refit() {
  const bool fitted = model_.fit(z_, values_);
  work_left_ -= model_.work() + kWorkBesideFit;
  if (!fitted) return false;
  for (Index i = 0; i < cma_.size(); ++i) predicted_[i] = model_.predict(samples_[i]);
  std::ranges::sort(queue_.begin() + known_, queue_.end(), {},
                    [this](Index i) { return std::pair(predicted_[i], i); });
  return true;
}

// Kendall's tau between the model and the truth, on the newest points.
double ModelledCma::agreement() {
  const Index wanted = std::max(kLeastChecked, std::min(6 * known_ / 5, 3 * cma_.size() / 4));
  const Index count = std::min(wanted, x_.size());
  const auto slot = [this](Index age) { return (newest_ - age + most_points_) % most_points_; };
  Index concord = 0;
  for (Index a = 0; a < count; ++a) {
    checked_[a] = model_.predict(z_[slot(a)]);
    for (Index b = 0; b < a; ++b) {
      concord += (checked_[a] < checked_[b]) == (values_[slot(a)] < values_[slot(b)]) ? 1 : -1;
    }
  }
  return 2.0 * static_cast<double>(concord) / static_cast<double>(count * (count - 1));
}

void ModelledCma::end_generation(const Box& box, bool fitted) {
  Scores& f = cma_.trials().f;
  if (known_ < cma_.size()) {
    double least = kInfinity;
    for (Index i = 0; i < known_; ++i) least = std::min(least, f[queue_[i]].value);
    const double lowest = std::ranges::min(predicted_);
    for (Index i = 0; i < cma_.size(); ++i) {
      f[i] = {0.0, least + model_.unit() * (predicted_[i] - lowest)};
    }
  }
  known_ = 0;
  if (fitted && model_.minimum(optimum_[0])) {
    cma_.unstandardise(box, optimum_, optimum_in_box_);
    if (!cma_.expects_guest()) cma_.inject(box, optimum_in_box_[0]);
  }
}

void ModelledCma::fields(Archive& archive) {
  archive("cma", cma_);
  archive("work_left", work_left_);
  archive("modelled", modelled_);
  archive("x", x_);
  archive("z", z_);
  archive("values", values_);
  archive("newest", newest_);
  archive("queue", queue_);
  archive("known", known_);
  archive("predicted", predicted_);
  archive("samples", samples_);
  archive("trials", trials_);
}

}  // namespace skerry
