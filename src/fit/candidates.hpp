#pragma once

#include <optional>

#include "data/features.hpp"
#include "data/splits.hpp"
#include "models/blend.hpp"
#include "models/learner.hpp"
#include "skerry/fit_options.hpp"

namespace skerry {

// One way to get a model, which a fit tries on every fold and on all the training rows.
struct Candidate {
  std::string name;
  Design design;
  std::optional<Recipe> recipe = {};  // if islands tune it
  bool descends = false;              // if the gradient of its evidence does

  // Hundreds of weights tuned on one fitness partly fit its noise, and each search differently. So
  // the final model is the mean of the hidden layers that all its fits found.
  bool pools_folds() const {
    return recipe && design.fitness == Fitness::kLeaveOneOut &&
           (design.family == Family::kElm || design.family == Family::kFln);
  }
};

struct CandidateSet {
  // The last is the untuned baseline, unless nothing is tuned.
  std::vector<Candidate> candidates;
  Index eligible = 0;  // how many of the first may enter the model
  Mixing mixing = Mixing::kChoose;
  bool may_repeat = false;  // with lags, the target's previous value may enter it too
};

// What the options ask to try. Refuses options that the model has no use for.
CandidateSet choose_candidates(const FitOptions& options, const Samples& train,
                               const FeatureMap& map, Split split);

}  // namespace skerry
