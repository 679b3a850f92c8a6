#pragma once

#include "data/dataset.hpp"
#include "data/splits.hpp"
#include "fit/candidates.hpp"
#include "fit/fit.hpp"
#include "skerry/islands/record.hpp"

namespace skerry {

// What came of one candidate on one fold, or on all the training rows.
struct Trial {
  // By RowSet: a fold's trial predicts its held-out rows, and the final one the other two sets.
  std::array<std::vector<double>, 3> predicted;
  std::vector<Term> terms;  // of the final trial
  std::vector<ImprovementRow> improvements;
  Index evaluations = 0;

  void fields(Archive& archive);
};

// All that a fit tries. Each candidate has a turn on every fold, and then its final one.
struct Contest {
  Dataset data;
  Split split;
  std::vector<Fold> folds;
  std::vector<Index> learnt;  // by the final turn
  Field field;

  Index turns() const { return std::ssize(folds) + 1; }
  Index trials() const { return std::ssize(field.candidates) * turns(); }
};

// Weighs the candidates by their held-out errors, and reports on the model that results.
Fit judge(const Contest& contest, std::vector<Trial> trials);

}  // namespace skerry
