#include "algorithms/model/model_search.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "algorithms/model/batch_planner.hpp"
#include "algorithms/parts/stall.hpp"
#include "core/subnormals.hpp"

namespace skerry {
namespace {

constexpr Index kUsualFitsOwed = 4;  // after an opening sample
constexpr Index kMostFitsOwed = 20;
constexpr Index kMostFeatures = 100;
constexpr Index kMostConstraints = 100;
constexpr Index kPoolPerNeighbour = 4;
constexpr Index kFailuresNearStart = 10;  // after which the whole box is sampled
constexpr double kLeastFit = 0.4;         // a smaller share of a whole one is put off
constexpr double kLeap = 3.0;  // radii; the run begins again at a better point this far off
constexpr double kLeastRadius = 1e-13;
constexpr double kProbeDistance = 1e-7;  // a descent's probes lie closer than this

bool is_probe_of(const Box& box, ConstRow a, ConstRow b) {
  for (Index k = 0; k < a.dimension(); ++k) {
    if (std::abs(a(k) - b(k)) > kProbeDistance * box.width()(k)) return false;
  }
  return true;
}

}  // namespace

bool ModelSearch::affordable(const Problem& problem) {
  return problem.space.box().dimension() <= kMostFeatures &&
         FeatureSpace(problem.space).size() <= kMostFeatures &&
         problem.constraints() <= kMostConstraints;
}

ModelSearch::ModelSearch(const Tuning& tuning, const Problem& problem,
                         const EvaluationHistory& history, Index width)
    : tuning_(tuning),
      problem_(problem),
      history_(history),
      width_(width),
      model_(tuning, problem),
      queue_(problem.space.box().dimension(), 0) {
  reset();
}

void ModelSearch::reset() {
  model_.reset();
  run_ = {.number = run_.number};
  best_ = -1;
  for (Index i = 0; i < history_.size(); ++i) {
    if (better(i, best_)) best_ = i;
  }
  follow_best();
}

// Constraints may have any units, so each violation counts in those of its typical size.
bool ModelSearch::better(Index a, Index b) const {
  const Score first = history_.score(a);
  if (first.failed() || b < 0) return !first.failed();
  const Score second = history_.score(b);
  if (first.feasible() || second.feasible() || violation_units_.empty()) return first < second;
  const auto violation = [this](Index i) {
    double sum = 0.0;
    for (Index c = 0; c < problem_.constraints(); ++c) {
      const double g = history_.constraints(i)[c];
      sum += std::max(0.0, c < problem_.inequalities ? g : std::abs(g) - problem_.tolerance) /
             violation_units_[c];
    }
    return sum;
  };
  return violation(a) < violation(b);
}

void ModelSearch::follow_best() {
  run_.shares_history = 1;
  run_.centre = best_;
  run_.planned_centre = -1;
  queue_.resize(0);
  pool_.clear();
  for (Index i = 0; i < history_.size(); ++i) pool_.push_back(i);
}

void ModelSearch::restart(const Search& search) {
  Random& random = search.random;
  model_.reset();
  run_ = {.number = run_.number + 1, .shares_history = 0};
  // A region that lingers gathers enough points to see a trend through ripples and plateaus.
  if (run_.number % 2 == 1 && problem_.constraints() == 0) {
    const auto left = static_cast<double>(search.schedule.budget - search.evaluator.evaluations());
    const double round = std::max(static_cast<double>(search.dimension()) + tuning_.least_round,
                                  static_cast<double>(width_));
    run_.patience = std::clamp(left / round / tuning_.patient_shrinks, 1.0, tuning_.most_patience);
  }
  // Where most points fail, a uniform sample would mostly be wasted.
  Index failures = 0;
  for (Index i = 0; i < history_.size(); ++i) failures += history_.score(i).failed() ? 1 : 0;
  if (random.uniform() < tuning_.chance_of_near_restart || 4 * failures > history_.size()) {
    run_.opening_spread =
        tuning_.least_shake * std::pow(tuning_.most_shake / tuning_.least_shake, random.uniform());
  }
  pool_.clear();
  own_ids_.clear();
}

void ModelSearch::tell(const Box& box, Index id, Index evaluation) {
  const bool own = own_ids_.erase(id) > 0;
  const Index earlier = best_;
  if (better(evaluation, best_)) best_ = evaluation;
  if (!own && run_.shares_history == 0) {
    const bool news =
        best_ == evaluation &&
        (earlier < 0 || !alike(history_.score(best_), history_.score(earlier), 1e-10));
    if (!news || problem_.noisy) return;
    run_.borrowed = run_.outdone = 1;
    return follow_best();
  }
  pool_.push_back(evaluation);
  ++run_.unlearnt;
  run_.answers += own ? 1 : 0;
  if (!better(evaluation, run_.centre) || (problem_.noisy && run_.fits > 0)) return;
  run_.centre = evaluation;
  run_.outdone = own ? 0 : 1;
  if (own || run_.planned_centre < 0) return;
  const Matrix step = model_.feature_space().features(box, history_.point(run_.planned_centre),
                                                      history_.point(evaluation));
  if (spread_of(product(model_.frame().forward(), step)) < kLeap * run_.radius) return;
  run_.borrowed = 1;
  follow_best();
}

bool ModelSearch::leading() const {
  if (run_.number == 0 && (run_.fits == 0 || problem_.noisy)) return true;
  return run_.centre == best_ && run_.outdone == 0 && run_.borrowed == 0;
}

void ModelSearch::ask(const Search& search, Index first_id, Index count, Population& batch) {
  for (bool planned = false; count > 0;) {
    if (queue_.size() == 0) {
      if (std::exchange(planned, true)) return;
      // One fit should serve several points, however few are asked for at a time: a string of
      // minima alone would leave the next fit blind in most directions.
      const auto least = static_cast<Index>(
          std::min(tuning_.least_batch * static_cast<double>(search.dimension()),
                   2.0 + tuning_.batch_growth * static_cast<double>(history_.size())));
      plan(search, std::max({count, width_ < least ? least : 1, std::ssize(own_ids_) / 4}));
      continue;
    }
    const ConstRow x = queue_[queue_.size() - 1];
    if (problem_.noisy || !history_.tried(x)) {
      own_ids_.insert(first_id + batch.size());
      batch.resize(batch.size() + 1);
      batch.x[batch.size() - 1].copy(x);
      --count;
    }
    queue_.resize(queue_.size() - 1);
  }
}

void ModelSearch::open(const Search& search, Index count) {
  const Box& box = search.box;
  std::set<std::uint64_t> seen;
  Point middle(search.dimension());
  if (best_ >= 0) {
    (*middle).copy(history_.point(best_));
  } else if (problem_.starts.size() > 0 && history_.size() < kFailuresNearStart) {
    problem_.space.encode(problem_.starts[0], *middle);
  } else {
    run_.opening_spread = 0.0;
  }
  Point point(search.dimension());
  const Row x = *point;
  for (Index i = 0; i < count; ++i) {
    box.sample(search.random, x);
    if (problem_.rules) problem_.rules->spread(x);
    for (Index k = 0; k < x.dimension() && run_.opening_spread > 0.0; ++k) {
      const double centre = (*middle)(k);
      if (problem_.space.unordered(k)) {
        if (search.random.uniform() > run_.opening_spread) x(k) = centre;
        continue;
      }
      const double step = run_.opening_spread * box.width()(k) * search.random.normal();
      x(k) = std::clamp(centre + step, box.lower()(k), box.upper()(k));
    }
    history_.keep_rules(x);
    if (seen.insert(history_.key(x)).second) queue_.push_back(x.coordinates());
  }
}

void ModelSearch::plan(const Search& search, Index count) {
  const Box& box = search.box;
  if (const Index missing = missing_from_opening(); missing > 0) {
    // The user's start is likely to be far better than a uniform point.
    if (run_.number == 0 && problem_.starts.size() > 0) run_.opening_spread = tuning_.start_spread;
    return open(search, width_ > 1 ? count : std::min(count, missing));
  }
  if (violation_units_.empty()) measure_violation_units();

  if (run_.fits == 0 && run_.number == 0) catch_up(box, count);
  update_radius(box);
  const std::vector<Index> near = neighbours(box, neighbours_wanted(count));
  if (!converged(near)) {
    fit(box, near);
    const BatchPlanner::Region region{history_.point(run_.centre), run_.radius, spread(box, near),
                                      value_to_beat(box)};
    const Points points = BatchPlanner(tuning_, search, history_, model_, region).plan(count);
    for (Index i = points.size() - 1; i >= 0; --i) queue_.push_back(points[i].coordinates());
    if (points.size() > 0) return;
  }
  restart(search);
  open(search, count);
}

// Known points come all at once. The frame learns a little with each fit, so they get several, and
// the region then starts at the scale of the best point's nearest neighbours.
void ModelSearch::catch_up(const Box& box, Index count) {
  const double answers = tuning_.answers_per_fit * static_cast<double>(box.dimension());
  const auto owed =
      static_cast<Index>(static_cast<double>(run_.unlearnt - run_.answers - width_) / answers) -
      kUsualFitsOwed;
  if (owed <= 0) return;
  std::vector<Index> near = neighbours(box, neighbours_wanted(count));
  for (Index done = 0; done < std::min(owed, kMostFitsOwed); ++done) {
    model_.fit(box, history_, history_.point(run_.centre), near,
               static_cast<Index>(tuning_.fit_evaluations));
    near = neighbours(box, neighbours_wanted(count));
  }
  near.resize(std::min(std::ssize(near), 2 * box.dimension() + 1));
  run_.radius = run_.radius_at_gain = 0.5 * spread(box, near);
  run_.planned_centre = run_.centre;
  run_.fits = 1;
}

Index ModelSearch::missing_from_opening() const {
  const auto d = static_cast<double>(problem_.space.box().dimension());
  const Index wanted = run_.fits > 0 ? 3 : static_cast<Index>(tuning_.opening_per_variable * d) + 2;
  return wanted -
         std::ranges::count_if(pool_, [this](Index i) { return !history_.score(i).failed(); });
}

void ModelSearch::measure_violation_units() {
  for (Index c = 0; c < problem_.constraints(); ++c) {
    std::vector<double> sizes;
    for (const Index i : pool_) {
      if (!history_.score(i).failed()) sizes.push_back(std::abs(history_.constraints(i)[c]));
    }
    std::ranges::sort(sizes);
    const double median = sizes[sizes.size() / 2];
    violation_units_.push_back(median > 0.0 && median < kInfinity ? median : 1.0);
  }
}

// Enough for a full quadratic and for the latest rounds. A fit costs their cube, for each output.
Index ModelSearch::neighbours_wanted(Index count) const {
  const auto d = static_cast<double>(problem_.space.box().dimension());
  const double terms =
      0.5 * (d + 1.0) * (d + 2.0) + static_cast<double>(model_.feature_space().size()) - d;
  const auto slots = static_cast<double>(count + std::ssize(own_ids_));
  const double wanted =
      std::max({tuning_.neighbours_per_term * terms, tuning_.neighbours_per_slot * slots,
                problem_.noisy ? tuning_.least_noisy_neighbours : tuning_.least_neighbours});
  const double cost = 1.0 + static_cast<double>(problem_.constraints()) / 4.0;
  return static_cast<Index>(std::min(wanted, tuning_.most_neighbours / std::cbrt(cost)));
}

void ModelSearch::fit(const Box& box, std::span<const Index> near) {
  const auto d = static_cast<double>(box.dimension());
  const double before = spread(box, near);
  if (run_.planned_centre < 0) {
    const bool whole_box = run_.fits == 0 && run_.opening_spread == 0.0;
    run_.radius = run_.radius_at_gain =
        whole_box ? tuning_.first_radius * std::sqrt(d) : 0.5 * before;
  }
  run_.radius = std::min(run_.radius, tuning_.radius_cap * before);

  const double share =
      std::min(1.0, static_cast<double>(run_.unlearnt) / (tuning_.answers_per_fit * d));
  const auto evaluations =
      static_cast<Index>(share < kLeastFit ? 0.0 : share * tuning_.fit_evaluations);
  if (evaluations > 0) run_.unlearnt = 0;
  model_.fit(box, history_, history_.point(run_.centre), near, evaluations);
  ++run_.fits;

  // The region keeps its size beside the data, whatever became of the frame.
  const double growth = spread(box, near) / before;
  run_.radius *= growth;
  run_.radius_at_gain *= growth;
  if (problem_.noisy) centre_on_least_mean(box, near);
  run_.planned_centre = run_.centre;
}

double ModelSearch::value_to_beat(const Box& box) const {
  const Score f = history_.score(run_.centre);
  if (!f.feasible()) return kInfinity;
  const Surrogate& objective = model_.objective();
  return problem_.noisy ? objective.predict(features_of(box, {&run_.centre, 1})).mean(0)
                        : objective.warp(f.value);
}

// A whole round's answers shrink the region by the full factor, unless they took a long step.
void ModelSearch::update_radius(const Box& box) {
  const auto answers = static_cast<double>(std::exchange(run_.answers, 0));
  if (run_.planned_centre < 0) return;
  const double round = std::max(static_cast<double>(box.dimension()) + tuning_.least_round,
                                answers + static_cast<double>(own_ids_.size()));
  const double patience =
      std::max(run_.patience, width_ < box.dimension() ? tuning_.narrow_patience : 1.0);
  const double shrunk = run_.radius * std::pow(tuning_.radius_shrink, answers / round / patience);
  if (run_.centre == run_.planned_centre) {
    run_.radius = shrunk;
    return;
  }
  const double step = spread(box, {&run_.planned_centre, 1});
  run_.radius = std::max(
      shrunk, std::min(tuning_.radius_per_step * step, tuning_.radius_growth * run_.radius));
  run_.radius_at_gain = run_.radius;
}

// The nearest to the centre, which comes first. The pool keeps a few times as many.
std::vector<Index> ModelSearch::neighbours(const Box& box, Index count) {
  const Matrix u = product(model_.frame().forward(), features_of(box, pool_));
  Matrix squares(1, u.columns());
  dense::column_squares(u, squares);
  std::vector<std::pair<double, Index>> ranked;
  for (Index i = 0; i < u.columns(); ++i) {
    ranked.emplace_back(pool_[i] == run_.centre ? -1.0 : squares(0, i), pool_[i]);
  }
  const Index kept = std::min(u.columns(), kPoolPerNeighbour * count);
  std::ranges::nth_element(ranked, ranked.begin() + kept - 1);
  ranked.resize(kept);
  std::ranges::sort(ranked);

  pool_.clear();
  std::vector<Index> near;
  const bool coarse = run_.planned_centre < 0 || run_.radius > 1e3 * kProbeDistance;
  Index worked = 0;
  for (const auto& [square, i] : ranked) {
    pool_.push_back(i);
    const bool failed = history_.score(i).failed();
    const bool wanted = std::ssize(near) < count || (!failed && worked < box.dimension() + 2);
    if (!wanted || (coarse && worked > 1 &&
                    is_probe_of(box, history_.point(i), history_.point(near.back())))) {
      continue;
    }
    near.push_back(i);
    worked += failed ? 0 : 1;
  }
  return near;
}

bool ModelSearch::converged(std::span<const Index> near) const {
  Scores f;
  for (const Index i : near) {
    if (!history_.score(i).failed()) f.push_back(history_.score(i));
  }
  if (f.size() < 2) return true;
  if (run_.planned_centre < 0 || problem_.noisy) return false;
  if (run_.radius < std::max(kLeastRadius, tuning_.stall_shrinkage * run_.radius_at_gain)) {
    return true;
  }
  // Where constraints meet, the model's minimum is far more accurate than its region is small.
  const bool cornered = problem_.constraints() > 0 && history_.score(run_.centre).feasible();
  if (cornered && run_.radius < tuning_.least_constrained_radius) return true;
  std::ranges::sort(f, std::less());
  const Score poor = f[std::max<std::size_t>(1, f.size() / 3)];
  if (alike(f[0], poor, 1e-12)) return true;
  const auto mode = Subnormals::restore();
  const Score best = history_.score(best_);
  return run_.centre != best_ && run_.fits > 3 && poor.violation == best.violation &&
         gain(f[0], best) > tuning_.hopeless_gap * gain(poor, f[0]);
}

// Under noise the best draw is mostly luck, and a region that shows nothing else is too small.
void ModelSearch::centre_on_least_mean(const Box& box, std::span<const Index> near) {
  const Index fitted = run_.centre;
  const Posterior posterior = model_.objective().predict(features_of(box, near));
  double least = kInfinity;
  for (Index i = 0; i < std::ssize(near); ++i) {
    if (!history_.score(near[i]).feasible() || posterior.mean(i) >= least) continue;
    least = posterior.mean(i);
    run_.centre = near[i];
  }
  if (model_.objective().noise_share() > tuning_.most_noise_share) {
    run_.radius = std::max(run_.radius, 2.0 * spread(box, near));
  }
  if (run_.centre != fitted) model_.fit(box, history_, history_.point(run_.centre), near, 0);
}

Matrix ModelSearch::features_of(const Box& box, std::span<const Index> evaluations) const {
  Points x(box.dimension(), std::ssize(evaluations));
  for (Index i = 0; i < x.size(); ++i) x[i].copy(history_.point(evaluations[i]));
  return model_.feature_space().features(box, history_.point(run_.centre), x);
}

double ModelSearch::spread(const Box& box, std::span<const Index> evaluations) const {
  return spread_of(product(model_.frame().forward(), features_of(box, evaluations)));
}

void ModelSearch::fields(Archive& archive) {
  archive("model", model_);
  archive("run", run_);
  archive("best", best_);
  archive("violation_units", violation_units_);
  archive("pool", pool_);
  archive("queue", queue_);
}

}  // namespace skerry
