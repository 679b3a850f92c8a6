#include "fit/trainer.hpp"

#include <algorithm>

#include "numerics/lbfgs.hpp"
#include "problems/tuning.hpp"
#include "skerry/core/random.hpp"
#include "study/recipes.hpp"

namespace skerry {
namespace {

// Descent stops early on purpose: the last fractions of the evidence only fit the noise.
constexpr Index kDescentEvaluations = 40;
constexpr double kDescentTolerance = 0.3;

Index default_budget(const Design& design, Index genes) {
  return design.family == Family::kLssvm ? std::min<Index>(60 * genes, 2000) : 20'000;
}

}  // namespace

Trainer::Trainer(std::shared_ptr<const Contest> contest, const SearchOptions& search)
    : contest_(std::move(contest)), limits_(read_limits(search)), seed_(*search.seed) {}

std::vector<RunPlan> Trainer::plans(Index ranks_on_node) const {
  std::vector<RunPlan> plans;
  for (Index t = 0; t < contest_->trials() && candidate(t).recipe; ++t) {
    auto problem = std::make_shared<Problem>(
        tuning_problem(candidate(t).name, [self = *this, t] { return self.learner(t, true); }));
    const Index genes = problem->space.dimension();
    Limits limits = limits_;
    if (limits.evaluations == kUnlimited && limits.generations == kUnlimited &&
        limits.seconds == kInfinity) {
      limits.evaluations = default_budget(candidate(t).design, genes);
    }
    // The final run has the user's own seed.
    const std::uint64_t seed = is_final(t) ? seed_ : mix(seed_, t % contest_->turns()) >> 1;
    plans.push_back({problem, lay_out(*candidate(t).recipe, genes), limits, seed});
    check_memory(plans.back().layout, genes, 1, ranks_on_node);
  }
  return plans;
}

Trial Trainer::run(Index t, const std::vector<RunRecord>& searches) const {
  const std::unique_ptr<Learner> pupil = learner(t, false);
  Trial trial;
  std::vector<double> genes = pupil->genome().untuned;
  if (candidate(t).descends) genes = tune_by_descent(*pupil, genes, trial);
  if (candidate(t).recipe) {
    const RunRecord& search = searches[t];
    if (!search.x.empty()) genes = search.x;
    trial.improvements = search.improvements;
    trial.evaluations = search.evaluations;
  }
  if (!trial.improvements.empty() && trial.improvements.back().evaluations < trial.evaluations) {
    trial.improvements.push_back({trial.evaluations, trial.improvements.back().best, 0.0});
  }

  std::vector<Term> terms = pupil->train(genes);
  if (is_final(t) && candidate(t).pools_turns()) {
    for (Index turn = t + 1 - contest_->turns(); turn < t; ++turn) {
      if (!searches[turn].x.empty()) terms.push_back(pupil->train(searches[turn].x)[0]);
    }
    terms = {mean_of_layers(terms)};
  }
  const Dataset& data = contest_->data;
  if (is_final(t)) {
    trial.predicted[kTrainRows] = predict(terms, data.train.x);
    trial.predicted[kTestRows] = predict(terms, data.test.x);
    trial.terms = std::move(terms);
  } else {
    trial.predicted[kValidationRows] = predict(terms, data.train.x.pick_columns(fold(t).held_out));
  }
  return trial;
}

std::unique_ptr<Learner> Trainer::learner(Index t, bool for_search) const {
  const Samples& train = contest_->data.train;
  const Design& design = candidate(t).design;
  Samples samples = train.pick(is_final(t) ? contest_->learnt : fold(t).learnt);
  // More cases than this would slow a search for some hundred weights without steering it better.
  // An LS-SVM thins its own, as its genes depend on the range of all.
  constexpr Index kSearchedCases = 20'000;
  if (for_search && design.family != Family::kLssvm) {
    samples = samples.thinned_within_range(kSearchedCases);
  }
  return make_learner(design, samples, seed_);
}

std::vector<double> Trainer::tune_by_descent(Learner& pupil, const std::vector<double>& start,
                                             Trial& trial) const {
  const Descent descent =
      descend([&pupil](auto genes, auto gradient) { return pupil.slope(genes, gradient); }, start,
              limits_.evaluations == kUnlimited ? kDescentEvaluations : limits_.evaluations,
              kDescentTolerance);
  for (const double value : descent.values) {
    trial.improvements.push_back({++trial.evaluations, value, 0.0});
  }
  return descent.x;
}

}  // namespace skerry
