#pragma once

#include "fit/trials.hpp"
#include "skerry/islands/plan.hpp"

namespace skerry {

// Tunes, trains and tries the candidates. Trial t is turn t % turns of candidate t / turns.
class Trainer {
 public:
  Trainer(std::shared_ptr<const Contest> contest, const SearchOptions& search);

  // The runs of the trials that islands tune, which are the first.
  std::vector<RunPlan> plans(Index ranks_on_node) const;
  Trial run(Index t, const std::vector<RunRecord>& searches) const;

 private:
  const Candidate& candidate(Index t) const {
    return contest_->field.candidates[t / contest_->turns()];
  }
  bool is_final(Index t) const { return (t + 1) % contest_->turns() == 0; }
  const Fold& fold(Index t) const { return contest_->folds[t % contest_->turns()]; }

  std::unique_ptr<Learner> learner(Index t, bool for_search) const;
  std::vector<double> tune_by_descent(Learner& pupil, const std::vector<double>& start,
                                      Trial& trial) const;

  std::shared_ptr<const Contest> contest_;
  Limits limits_;
  std::uint64_t seed_;
};

}  // namespace skerry
