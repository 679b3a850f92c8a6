#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "skerry/core/problem.hpp"

namespace skerry {

struct ClassicFunction {
  std::string name;
  std::string summary;
  double half_width;  // of its usual box, which is centred on the origin
  double minimizer;   // every coordinate of its optimum
  double minimum_per_variable;
  bool shiftable;
  bool noisy;
  std::unique_ptr<Objective> (*make)(Point offset);
};

// The eleven functions of Yao, Liu and Lin (1999).
const std::vector<ClassicFunction>& classic_functions();

// With `shift`, evaluates f(x - o) in the usual box, where the instance chooses o.
Problem classic_problem(const ClassicFunction& function, Index dimension, Index instance,
                        bool shift);

// o_i = 0.8 h (2 frac(0.618... (i + 1000 (instance - 1))) - 1), for i from 1.
Point classic_offset(double half_width, Index dimension, Index instance);

}  // namespace skerry
