#pragma once

#include "core/rules.hpp"
#include "numerics/quadratic_program.hpp"
#include "problems/rules/comparison.hpp"

namespace skerry::rules {

// The points, in the user's variables, at which some comparisons all hold; and ways to move one
// point, x(), into it. One thread at a time may use it.
class Region {
 public:
  // The space must outlive it.
  Region(const Space& space, const std::vector<std::string>& formulas);
  Region(const Region&) = delete;
  Region& operator=(const Region&) = delete;

  Row x() { return *x_; }
  // The free variables that the rules name. No other ever moves.
  const std::vector<Index>& variables() const { return variables_; }

  bool contains_x() const;
  // The formulas that x breaks.
  std::vector<std::string> broken() const;

  // At x, in the box's coordinates. An equality gives two.
  std::vector<Rules::Tangent> tangents();

  // Moves x to about the nearest point of the region. False if it finds none.
  bool project();
  // Mirrors x in each boundary that it lies beyond, which keeps a sample spread out.
  void fold();

 private:
  struct Rule {
    Comparison comparison;
    std::vector<double> slopes = {};  // along variables_, if it is linear
    bool discrete = true;             // every variable of it is
    double least_change = 0.0;        // that a step of one of those makes, if it is linear too
  };

  void classify(Rule& rule);
  void find_equality_normals();
  double rounding(const Rule& rule, Comparison::Value value) const;
  bool holds(const Rule& rule, double roundings) const;
  bool all_hold(double roundings) const;
  double violation() const;
  void gradient(const Rule& rule, Row slopes);

  bool descend(bool moves_discrete);
  bool linearise(bool moves_discrete, bool keeps_margin);
  bool step_discrete();

  const Space& space_;
  Point x_;
  std::vector<Rule> rules_;
  std::vector<Index> variables_;
  bool has_discrete_ = false;
  bool has_continuous_ = false;
  Points equality_normals_;  // orthonormal, in widths of the box

  // The linearised problem, in each variable's own unit.
  enum Scratch { kUnit, kLow, kHigh, kZero, kStep, kBefore, kMirror, kScratchRows };
  Points scratch_;
  Points normals_;
  std::vector<double> limits_;
  std::vector<double> multipliers_;
  InverseHessian identity_;
  QuadraticProgram program_;
};

}  // namespace skerry::rules
