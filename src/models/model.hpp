#pragma once

#include <string>
#include <vector>

#include "data/samples.hpp"
#include "models/blend.hpp"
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
  std::vector<double> margins;  // the 90% interval is value +- margin
};

// A soft sensor: all that predicting needs. Its features are those of a Window over its columns.
struct Model {
  std::string kind;  // as --model names it
  std::string target;
  std::vector<std::string> inputs;
  std::vector<Index> table_order;  // the inputs' places, in the order in which the user had them
  Index lags = 0;
  std::vector<double> history;  // of the Window, at the end of the training table

  // For each feature, over the training cases.
  std::vector<double> least;
  std::vector<double> median;
  std::vector<double> greatest;
  Support support;

  std::vector<Member> members;
  Margin margin;

  Index features() const { return (std::ssize(inputs) + 1) * (lags + 1) - 1; }

  // For each case of x(feature, case). No case affects another's bits.
  Predictions predict(ConstTile x) const;
  Predictions with_margins(Blend blended) const;
  bool within_range(std::span<const double> features) const;

  // Fills in the ranges and the support.
  void survey(const Matrix& x);
  // Of the members' numbers. It is part of the model file's format.
  std::uint64_t checksum() const;
  // Refuses a model that could not be evaluated, as from a damaged file.
  void check() const;
};

// How far the predictions move, as a root mean square, when each column's values are shuffled among
// the cases, its lags with it. Column 0 is the target, which only has lags; the inputs follow.
std::vector<double> sensitivities(const Model& model, const Matrix& x);

}  // namespace skerry
