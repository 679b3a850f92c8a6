#pragma once

#include "fit/cross_validation.hpp"

// What a model learns from its held-out errors, beside its weights.
namespace skerry {

// The cases that some fold held out, in the order of the training table.
struct HeldOut {
  const Samples& samples;
  const std::vector<Index>& folds;  // each case's
  Blend& predicted;
};

// Under steady drift a model is always behind, and every forward fold errs the same way. The final
// model will too, and should be shifted by the result. Each fold's predictions are shifted by what
// the folds before it showed.
double shift_for_drift(const CrossValidation& cv, const HeldOut& held_out);

// `gap_variances` are by case, and `importance` is by feature.
Margin calibrate_margin(const CrossValidation& cv, const HeldOut& held_out,
                        const std::vector<double>& gap_variances,
                        std::span<const double> importance);

}  // namespace skerry
