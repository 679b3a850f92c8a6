#include "algorithms/model/batch_planner.hpp"

#include <algorithm>
#include <cmath>

#include "algorithms/model/acquisition.hpp"

namespace skerry {
namespace {

// Each choice costs more than the last, so a wide round is made of several such batches.
constexpr Index kMostInOneBatch = 64;
constexpr Index kMostPending = 64;
constexpr Index kVariants = 12;
constexpr double kChanceOfMutation = 0.5;
constexpr double kLongestMutation = 3.0;  // in spreads of the data
constexpr double kLeastMargin = 1e-6;

std::vector<Index> features_to_vary(const FeatureSpace& feature_space, const Space& space,
                                    bool discrete_too) {
  std::vector<Index> features;
  for (Index e = 0; e < feature_space.ordered(); ++e) {
    if (discrete_too || space.levels(feature_space.coordinate_of(e)) == kInfinity) {
      features.push_back(e);
    }
  }
  return features;
}

}  // namespace

BatchPlanner::BatchPlanner(const Tuning& tuning, const Search& search,
                           const EvaluationHistory& history, const LocalModel& model, Region region)
    : tuning_(tuning),
      search_(search),
      space_(search.evaluator.problem().space),
      history_(history),
      model_(model),
      region_(region),
      ordered_(model, search.box, history.rules(), region.centre,
               features_to_vary(model.feature_space(), space_, true)),
      continuous_(model, search.box, history.rules(), region.centre,
                  features_to_vary(model.feature_space(), space_, false)),
      relaxed_(region.centre.coordinates()),
      chosen_(search.dimension(), 0) {
  for (Index k = 0; k < search.dimension(); ++k) {
    if (space_.levels(k) < kInfinity) discrete_.push_back(k);
  }
}

Points BatchPlanner::plan(Index count) {
  add_minima(count);
  for (Index before = -1; before < chosen_.size() && chosen_.size() < count;) {
    before = chosen_.size();
    choose(std::min(kMostInOneBatch, count - before));
  }
  return std::move(chosen_);
}

std::vector<double> BatchPlanner::margins_at(ConstRow x, double deviations) const {
  const Matrix features = model_.feature_space().features(search_.box, region_.centre, x);
  std::vector<double> margins;
  for (const LocalModel::Side& side : model_.sides()) {
    const double doubt = deviations > 0.0 ? side.model->predict(features).deviation(0) : 0.0;
    margins.push_back(std::min(side.most_margin, kLeastMargin + deviations * doubt));
  }
  return margins;
}

// Once the discrete coordinates are rounded, the others make up for it.
Point BatchPlanner::minimum_from(ConstRow start, double radius,
                                 std::span<const double> margins) const {
  Point x(start.coordinates());
  ordered_.minimize(*x, radius, margins);
  if (discrete_.empty()) return x;
  history_.snap(*x);
  continuous_.minimize(*x, radius, margins);
  return x;
}

void BatchPlanner::add_minima(Index count) {
  const ConstRow centre = region_.centre;
  const double r = region_.radius;
  const std::vector<double> none = margins_at(centre, 0.0);
  ordered_.minimize(*relaxed_, r, none);
  margins_ = margins_at(*relaxed_, tuning_.constraint_margin);

  const bool constrained = !none.empty();
  Point first = constrained || !discrete_.empty() ? minimum_from(centre, r, margins_) : relaxed_;
  keep_if_new(*first, chosen_);
  if (constrained && count >= 4) keep_if_new(*minimum_from(centre, r, none), chosen_);
  if (count < 8) return;
  for (const double factor : {0.5, 2.0}) {
    Point other = minimum_from(centre, factor * r, margins_);
    if (distance(*other, *first) > 0.05 * r) keep_if_new(*other, chosen_);
  }
  if (constrained) {
    keep_if_new(*minimum_from(centre, r, margins_at(*relaxed_, 3.0 * tuning_.constraint_margin)),
                chosen_);
  }
}

void BatchPlanner::choose(Index count) {
  Points candidates(search_.dimension(), 0);
  const auto& pending = history_.pending();
  for (auto next = pending.rbegin(); next != pending.rend() && candidates.size() < kMostPending;
       ++next) {
    candidates.push_back((*next->second).coordinates());
  }
  for (Index i = 0; i < std::min(chosen_.size(), kLine); ++i) {
    candidates.push_back(chosen_[i].coordinates());
  }
  const Index certain = candidates.size();
  if (!discrete_.empty()) add_discrete_variants(kVariants, candidates);
  add_random_candidates(
      static_cast<Index>(std::max(tuning_.least_candidates,
                                  tuning_.candidates_per_slot * static_cast<double>(count))),
      candidates);
  if (candidates.size() == certain) return;

  Acquisition acquisition(model_,
                          model_.feature_space().features(search_.box, region_.centre, candidates),
                          region_.best, certain + count);
  for (Index i = 0; i < certain; ++i) acquisition.take(i);
  for (Index i = 0; i < count; ++i) {
    if (const auto best = acquisition.take_best()) {
      chosen_.push_back(candidates[*best].coordinates());
    }
  }
}

// Other choices of words and whole numbers, each with the rest made to suit it.
void BatchPlanner::add_discrete_variants(Index count, Points& candidates) {
  for (Index i = 0; i < count; ++i) {
    Point x = relaxed_;
    for (const Index k : discrete_) {
      if (!space_.unordered(k)) {
        (*x)(k) += (search_.random.uniform() - 0.5) * search_.box.grain()(k);
      }
    }
    history_.snap(*x);
    const Point rounded = x;
    if (i % 2 == 1 && !mutate(*x)) continue;
    const double radius = std::max(region_.radius, distance(*x, region_.centre));
    const bool other_word = std::ranges::any_of(
        discrete_, [&](Index k) { return space_.unordered(k) && (*x)(k) != (*rounded)(k); });
    if (other_word) {
      x = minimum_from(*x, radius, margins_);
    } else {
      continuous_.minimize(*x, radius, margins_);
    }
    keep_if_new(*x, candidates);
  }
}

void BatchPlanner::add_random_candidates(Index count, Points& candidates) {
  Random& random = search_.random;
  const ConstRow centre = region_.centre;
  const ConstRow aim = *relaxed_;
  Point point(search_.dimension());
  const Row x = *point;
  for (Index i = 0; i < count; ++i) {
    const double back = random.uniform() < tuning_.chance_on_the_way ? random.uniform() : 0.0;
    search_.box.assign_clamped(x, [&](Index j) { return aim[j] + back * (centre[j] - aim[j]); });
    const double spread =
        tuning_.widest_spread * std::pow(tuning_.narrowest_spread, random.uniform());
    ordered_.perturb(random, x, region_.radius * spread);
    history_.snap(x);
    while (!discrete_.empty() && random.uniform() < kChanceOfMutation && mutate(x)) {
    }
    keep_if_new(x, candidates);
  }
}

// Changes one word, or one whole number by a step, unless the model's data are all much nearer.
bool BatchPlanner::mutate(Row x) {
  Random& random = search_.random;
  const Index k = discrete_[random.below(std::ssize(discrete_))];
  const double levels = space_.levels(k);
  const double level = space_.level_at(k, x(k));
  const double next = space_.unordered(k)
                          ? static_cast<double>(random.below_except(static_cast<Index>(levels),
                                                                    static_cast<Index>(level)))
                          : std::clamp(level + (random.coin() ? 1.0 : -1.0), 0.0, levels - 1.0);
  const Point before(x.coordinates());
  x(k) = space_.position_of(k, next);
  const bool inside = search_.box.lower()(k) <= x(k) && x(k) <= search_.box.upper()(k);
  if (inside && distance(x, *before) <= kLongestMutation * region_.spread) return true;
  x(k) = (*before)(k);
  return false;
}

double BatchPlanner::distance(ConstRow a, ConstRow b) const {
  return spread_of(
      product(model_.frame().forward(), model_.feature_space().features(search_.box, b, a)));
}

void BatchPlanner::keep_if_new(Row x, Points& kept) {
  history_.keep_rules(x);
  if (!history_.tried(x) && seen_.insert(history_.key(x)).second) kept.push_back(x.coordinates());
}

}  // namespace skerry
