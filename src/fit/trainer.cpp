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

Trainer::Trainer(std::shared_ptr<const CrossValidation> cv, const SearchOptions& search)
    : cv_(std::move(cv)), limits_(read_limits(search)), seed_(*search.seed) {}

std::vector<RunPlan> Trainer::plans(Index ranks_on_node) const {
  std::vector<RunPlan> plans;
  for (Index t = 0; t < cv_->fits() && candidate(t).recipe; ++t) {
    auto problem = std::make_shared<Problem>(
        tuning_problem(candidate(t).name, [self = *this, t] { return self.learner(t, true); }));
    const Index genes = problem->space.dimension();
    Limits limits = limits_;
    if (limits.evaluations == kUnlimited && limits.generations == kUnlimited &&
        limits.seconds == kInfinity) {
      limits.evaluations = default_budget(candidate(t).design, genes);
    }
    // The final run has the user's own seed.
    const std::uint64_t seed = is_final(t) ? seed_ : mix(seed_, t % cv_->fits_each()) >> 1;
    plans.push_back({problem, lay_out(*candidate(t).recipe, genes), limits, seed});
    check_memory(plans.back().layout, genes, 1, ranks_on_node);
  }
  return plans;
}

FoldResult Trainer::run(Index t, const std::vector<RunRecord>& searches) const {
  const std::unique_ptr<Learner> model = learner(t, false);
  FoldResult result;
  std::vector<double> genes = model->genome().untuned;
  if (candidate(t).descends) genes = tune_by_descent(*model, genes, result);
  if (candidate(t).recipe) {
    const RunRecord& search = searches[t];
    if (!search.x.empty()) genes = search.x;
    result.improvements = search.improvements;
    result.evaluations = search.evaluations;
  }
  if (!result.improvements.empty() && result.improvements.back().evaluations < result.evaluations) {
    result.improvements.push_back({result.evaluations, result.improvements.back().best, 0.0});
  }

  std::vector<Term> terms = model->train(genes);
  if (is_final(t) && candidate(t).pools_folds()) {
    for (Index k = t + 1 - cv_->fits_each(); k < t; ++k) {
      if (!searches[k].x.empty()) terms.push_back(model->train(searches[k].x)[0]);
    }
    terms = {mean_of_layers(terms)};
  }
  const Dataset& data = cv_->data;
  if (is_final(t)) {
    result.predicted[kTrainRows] = predict(terms, data.train.x);
    result.predicted[kTestRows] = predict(terms, data.test.x);
    result.terms = std::move(terms);
  } else {
    result.predicted[kValidationRows] = predict(terms, data.train.x.pick_columns(fold(t).held_out));
  }
  return result;
}

std::unique_ptr<Learner> Trainer::learner(Index t, bool for_search) const {
  const Samples& train = cv_->data.train;
  const Design& design = candidate(t).design;
  Samples samples = train.pick(is_final(t) ? cv_->learnt : fold(t).learnt);
  // More cases than this would slow a search for some hundred weights without steering it better.
  // An LS-SVM thins its own, as its genes depend on the range of all.
  constexpr Index kSearchedCases = 20'000;
  if (for_search && design.family != Family::kLssvm) {
    samples = samples.thinned_within_range(kSearchedCases);
  }
  return make_learner(design, samples, seed_);
}

std::vector<double> Trainer::tune_by_descent(Learner& model, const std::vector<double>& start,
                                             FoldResult& result) const {
  const Descent descent =
      descend([&model](auto genes, auto gradient) { return model.slope(genes, gradient); }, start,
              limits_.evaluations == kUnlimited ? kDescentEvaluations : limits_.evaluations,
              kDescentTolerance);
  for (const double value : descent.values) {
    result.improvements.push_back({++result.evaluations, value, 0.0});
  }
  return descent.x;
}

}  // namespace skerry
