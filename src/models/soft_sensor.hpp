#pragma once

#include <algorithm>
#include <string>
#include <vector>

#include "data/features.hpp"
#include "data/imputer.hpp"
#include "data/samples.hpp"
#include "models/adapter.hpp"
#include "models/interval.hpp"
#include "models/support.hpp"
#include "models/term.hpp"

namespace skerry {

struct Member {
  std::string name;
  double weight = 1.0;
  std::vector<Term> terms;
};

struct Predictions {
  std::vector<double> values;
  std::vector<double> margins;  // how far the 90% interval reaches, unless the floor stops it
  double floor = -kInfinity;
  std::vector<double> gap_margins = {};  // the parts that are due to missing inputs, if any are

  Estimate at(Index s) const {
    return {values[s], margins[s], gap_margins.empty() ? 0.0 : gap_margins[s]};
  }
  double lower(Index s) const { return std::max(values[s] - margins[s], floor); }
  double upper(Index s) const { return values[s] + margins[s]; }

  // Allows for these cases' missing inputs.
  void widen(std::span<const Index> cases, std::span<const double> gap_variances);
};

// A soft sensor: all that predicting needs. It takes features; a Predictor takes a table's rows.
struct SoftSensor {
  std::string kind;  // as --model names it
  FeatureMap map;

  // For each feature, over the training cases.
  std::vector<double> least;
  std::vector<double> median;
  std::vector<double> greatest;
  Support support;
  Imputer imputer;  // a model of 0.1.1 has none

  std::vector<Member> members;
  double shift = 0.0;  // added to their weighted sum, for steady drift
  Margin margin;
  double floor = -kInfinity;  // 0 for a target that was never negative
  Adaptation adaptation;

  Index features() const { return map.size(); }

  // For each case of x(feature, case). With an imputer, x may hold NaN. No case affects another's
  // bits.
  Predictions predict(ConstTile x) const;
  // Its steps, for cases without gaps.
  Blend blend_members(ConstTile x) const;
  Predictions with_margins(ConstTile x, Blend blended) const;
  // For each case of x, how much its prediction varies with what its gaps might hold.
  std::vector<double> gap_variances(const Matrix& x) const;

  // Passes over gaps and the calendar.
  bool within_range(std::span<const double> features) const;
  // Those of an ordinary row straight after the training table: medians, the commonest words, and
  // the lags and calendar that it would have.
  std::vector<double> usual_features() const;

  // Fills in the ranges and the support.
  void survey(const Matrix& x);
  // Sets a way of adapting that has learnt nothing yet. `importance` is by feature.
  void prepare_to_adapt(const Matrix& x, std::span<const double> importance);
  // Of the members' numbers. It is part of the model file's format.
  std::uint64_t checksum() const;
  // Refuses a model that could not be evaluated, as from a damaged file.
  void check() const;
};

}  // namespace skerry
