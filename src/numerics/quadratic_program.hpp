#pragma once

#include <vector>

#include "numerics/lbfgs.hpp"
#include "numerics/matrix.hpp"

namespace skerry {

// Minimises g.p + p.B p / 2 subject to normals[i].p <= limits[i] and low <= p <= high, where B is
// the inverse of H, by Goldfarb and Idnani's dual method (1983). It keeps nothing between calls.
class QuadraticProgram {
 public:
  struct Constraints {
    const Points& normals;  // each of unit length, or zero
    std::span<const double> limits;
    ConstRow low;
    ConstRow high;
  };

  QuadraticProgram() = default;
  explicit QuadraticProgram(Index dimension);

  // False if the constraints cannot all hold. `multipliers` gets one number for each normal.
  bool solve(const InverseHessian& h, ConstRow g, const Constraints& constraints, Row p,
             std::span<double> multipliers);

 private:
  // Constraints are numbered: the normals, then each coordinate's upper and lower bound.
  struct Breach {
    Index constraint = -1;
    double excess = 0.0;
  };

  Breach worst_breach(const Constraints& constraints, ConstRow p) const;
  bool enforce(const InverseHessian& h, const Constraints& constraints, Breach breach, Row p);
  void release(Index slot);

  // A slot for each active constraint; the one being enforced has the slot after them.
  std::vector<Index> active_;
  std::vector<double> multipliers_;
  Points normals_;
  Points images_;  // H times the normals
  Matrix gram_;    // normals[i].images[k]
  Matrix factor_;
  Points scratch_;
};

}  // namespace skerry
