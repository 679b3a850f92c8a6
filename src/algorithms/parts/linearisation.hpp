#pragma once

#include <vector>

#include "numerics/quadratic_program.hpp"
#include "skerry/core/problem.hpp"

namespace skerry {

// A problem's outputs and their slopes at one point, in the unit box, and the quasi-Newton step
// that they call for. Output 0 is the score's value; the constraints follow. With constraints the
// step is that of sequential quadratic programming, judged by Powell's merit function (1978).
class Linearisation {
 public:
  // Whether the quadratic programs are small enough to solve at every step.
  static bool affordable(const Problem& problem);

  Linearisation() = default;
  Linearisation(Index dimension, Index inequalities, Index equalities = 0, double tolerance = 0.0);

  std::vector<double> outputs;
  Points slopes;  // a row for each output

  // Zeroes the slopes and the multipliers.
  void forget();

  // Fills p with the step from x, and returns the merit's slope along it: negative unless stuck.
  double find_step(const Box& box, ConstRow x, const InverseHessian& h, Row p);

  // The value plus the weighted violations, for the outputs of any point.
  double merit(std::span<const double> at) const;
  // The gradient of the value plus the multipliers times the constraints.
  void lagrangian_slope(Row out) const;
  // Zeroes the coordinates of v that the latest step held on a bound.
  void drop_held(Row v) const;

  void fields(Archive& archive);

 private:
  // One side of a constraint, which holds where sign * output <= room.
  struct Side {
    Index output;
    double sign;
    double room;
    double margin = 0.0;  // how far inside to aim, so that the limit of the steps is feasible
    double multiplier = 0.0;
    double weight = 0.0;

    double excess(std::span<const double> at) const { return sign * at[output] - room + margin; }
  };

  double projected_step(const InverseHessian& h, Row p);
  double constrained_step(const InverseHessian& h, Row p);
  bool solve_relaxed(const InverseHessian& h, double share, Row p);

  std::vector<Side> sides_;
  Point free_;  // 1 or 0

  Points reach_;  // the least and the greatest step
  Points normals_;
  std::vector<double> lengths_;
  std::vector<double> limits_;
  std::vector<double> multipliers_;
  QuadraticProgram program_;
};

}  // namespace skerry
