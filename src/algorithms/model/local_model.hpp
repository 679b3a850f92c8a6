#pragma once

#include "algorithms/model/history.hpp"
#include "algorithms/model/surrogate.hpp"

namespace skerry {

// Models of a problem around one point: of the objective, of each constraint that matters there,
// and of whether an evaluation works at all.
class LocalModel {
 public:
  // One side of a constraint, which holds where sign * (prediction - limit) <= 0.
  struct Side {
    const Surrogate* model;
    double sign;
    double limit;
    double most_margin;    // that leaves room for the other side
    bool failure = false;  // beyond it an evaluation tells nothing, so it is not worth a gamble
  };

  LocalModel(const Tuning& tuning, const Problem& problem);
  LocalModel(const LocalModel&) = delete;
  LocalModel& operator=(const LocalModel&) = delete;

  // Forgets what it has learnt.
  void reset();
  // To these evaluations, of which at least two must have worked.
  void fit(const Box& box, const EvaluationHistory& history, ConstRow centre,
           std::span<const Index> chosen, Index evaluations);

  const FeatureSpace& feature_space() const { return feature_space_; }
  const Surrogate& objective() const { return models_[0]; }
  const std::vector<Side>& sides() const { return sides_; }
  // The coordinates in which nearness is judged: a mean of the models' own.
  const Frame& frame() const { return frame_; }

  void fields(Archive& archive);

 private:
  void fit_constraint(Index constraint, const Matrix& features, std::vector<double> values,
                      Index evaluations);
  void average_frames();

  const Tuning& tuning_;
  const Problem& problem_;
  FeatureSpace feature_space_;
  std::vector<Surrogate> models_;  // the objective, the constraints, and failure
  Frame frame_;
  Index fits_ = 0;
  std::vector<Side> sides_;
};

}  // namespace skerry
