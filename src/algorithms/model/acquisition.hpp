#pragma once

#include "algorithms/model/local_model.hpp"

namespace skerry {

// ln(phi(z) + z Phi(z)) and ln Phi(z), which stay accurate far into the tail (Ament et al. 2023).
double log_expected_improvement(double z);
double log_normal_probability(double z);

// Chooses among candidates, one after another, by their expected improvement times their chance of
// being feasible. Each choice is believed to give its predicted value, so that the next differs.
class Acquisition {
 public:
  // `best` is the warped value to beat, or infinite if no feasible point is known.
  Acquisition(const LocalModel& model, const Matrix& features, double best, Index most_taken);

  // A candidate that is evaluated in any case.
  void take(Index candidate);
  // Takes the most promising of the rest, if any is left.
  std::optional<Index> take_best();

 private:
  double worth(Index candidate) const;

  Posterior objective_;
  double best_;
  std::vector<double> log_feasibility_;
  std::vector<bool> taken_;
  // A heap of each candidate's worth when last it was asked, which can only have fallen since.
  std::vector<std::pair<double, Index>> bounds_;
};

}  // namespace skerry
