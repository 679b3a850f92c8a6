#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "numerics/matrix.hpp"

namespace skerry {

struct NamedMatrix {
  std::string name;
  Matrix values;

  void fields(Archive& archive);
};

// A trained function of the inputs, in their own units, as plain data: what a model file holds.
struct Term {
  std::string kind;  // "layer", "kernel", "experts", "trees" or "perceptron"
  std::vector<NamedMatrix> arrays;

  bool has(std::string_view name) const;
  // Refuses a name that it lacks.
  const Matrix& operator[](std::string_view name) const;
  // Refuses an array of another shape; a negative count allows any.
  const Matrix& shaped(std::string_view name, Index rows, Index columns) const;

  void fields(Archive& archive);
};

// Refuses a term that could not be evaluated on this many inputs.
void check(const Term& term, Index inputs);

// One wide layer that predicts the mean of some that were trained on the same cases.
Term mean_of_layers(std::span<const Term> layers);

// The term that gives one input of x(input, case) as its value.
Term repeat_of(const Matrix& x, Index input);

// The sum of the terms for each case of x(input, case). No case affects another's bits.
std::vector<double> predict(std::span<const Term> terms, ConstTile x);

}  // namespace skerry
