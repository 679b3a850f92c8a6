#pragma once

#include "data/dataset.hpp"
#include "data/splits.hpp"
#include "fit/candidates.hpp"
#include "fit/fit.hpp"
#include "skerry/islands/record.hpp"

namespace skerry {

// What came of one candidate on one fold, or on all the training rows.
struct FoldResult {
  // By RowSet: a fold's fit predicts its held-out rows, and the final one the other two sets.
  std::array<std::vector<double>, 3> predicted;
  std::vector<Term> terms;  // of the final fit
  std::vector<ImprovementRow> improvements;
  Index evaluations = 0;

  void fields(Archive& archive);
};

// All that a fit tries. Each candidate is fitted on every fold, and finally on all the rows.
struct CrossValidation {
  Dataset data;
  Split split;
  std::vector<Fold> folds;
  std::vector<Index> learnt;  // by the final fit
  CandidateSet offered;

  Index fits_each() const { return std::ssize(folds) + 1; }
  Index fits() const { return std::ssize(offered.candidates) * fits_each(); }
};

// Weighs the candidates by their held-out errors, and reports on the model that results.
Fit select_model(const CrossValidation& cv, std::vector<FoldResult> results);

}  // namespace skerry
