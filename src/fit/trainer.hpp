#pragma once

#include "fit/cross_validation.hpp"
#include "skerry/islands/plan.hpp"

namespace skerry {

// Tunes, trains and tries the candidates. Fit t is number t % fits_each of candidate t / fits_each.
class Trainer {
 public:
  Trainer(std::shared_ptr<const CrossValidation> cv, const SearchOptions& search);

  // The runs of the fits that islands tune, which are the first.
  std::vector<RunPlan> plans(Index ranks_on_node) const;
  FoldResult run(Index t, const std::vector<RunRecord>& searches) const;

 private:
  const Candidate& candidate(Index t) const {
    return cv_->offered.candidates[t / cv_->fits_each()];
  }
  bool is_final(Index t) const { return (t + 1) % cv_->fits_each() == 0; }
  const Fold& fold(Index t) const { return cv_->folds[t % cv_->fits_each()]; }

  std::unique_ptr<Learner> learner(Index t, bool for_search) const;
  std::vector<double> tune_by_descent(Learner& model, const std::vector<double>& start,
                                      FoldResult& result) const;

  std::shared_ptr<const CrossValidation> cv_;
  Limits limits_;
  std::uint64_t seed_;
};

}  // namespace skerry
