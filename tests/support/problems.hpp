#pragma once

#include <algorithm>
#include <functional>
#include <memory>
#include <span>

#include "problems/classic.hpp"
#include "skerry/core/problem.hpp"

namespace skerry::testing {

using Coordinates = std::span<const double>;
using Function = std::function<double(Coordinates)>;
// Writes the objective, then the constraints.
using Outputs = std::function<void(Coordinates, double*)>;

inline Problem constrained_problem(Space space, Index inequalities, const Outputs& outputs) {
  Problem problem;
  problem.name = "test";
  problem.space = std::move(space);
  problem.inequalities = inequalities;
  problem.open = [outputs] {
    return point_by_point([outputs](auto x, auto y) { outputs(x, y.data()); });
  };
  return problem;
}

inline Problem problem_of(Space space, const Function& f) {
  return constrained_problem(std::move(space), 0, [f](Coordinates x, double* out) { *out = f(x); });
}

// The squared distance from (centre, centre, ...).
inline Function sphere_at(double centre) {
  return [centre](Coordinates x) {
    double sum = 0.0;
    for (const double coordinate : x) sum += (coordinate - centre) * (coordinate - centre);
    return sum;
  };
}

inline Variable between(double lower, double upper) {
  Variable variable;
  variable.lower = lower;
  variable.upper = upper;
  return variable;
}

inline Problem classic(std::string_view name, Index dimension, bool shift = true) {
  const auto& functions = classic_functions();
  return classic_problem(*std::ranges::find(functions, name, &ClassicFunction::name), dimension, 1,
                         shift);
}

}  // namespace skerry::testing
