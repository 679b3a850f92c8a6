#pragma once

#include <string>
#include <vector>

#include "skerry/core/box.hpp"

namespace skerry {

inline constexpr Index kMaxDimension = 1'000'000;
inline constexpr double kMaxBound = 1e150;  // squares and sums of coordinates stay finite

struct Variable {
  std::string name;  // may be empty
  double lower = 0.0;
  double upper = 0.0;  // equal bounds fix the variable
  bool integer = false;
  bool log_scaled = false;
  // If any, the variable takes one of these, and its bounds are ignored.
  std::vector<double> choices;
  // Names for the choices, where they are words; the choices are then 0, 1, 2, ...
  std::vector<std::string> labels;
  bool ordered = false;  // whether neighbouring words are alike, as numbers are
  double step = 0.0;     // if not 0, it takes only lower, lower + step, and so on
};

// The user's variables, and the plain continuous box through which algorithms search them.
// Fixed variables are left out of the box; whole numbers and choices get a cell of equal width
// each.
class Space {
 public:
  Space() = default;
  // Refuses impossible bounds, naming the variable.
  explicit Space(std::vector<Variable> variables);
  static Space cube(Index dimension, double lower, double upper);

  Index dimension() const { return std::ssize(variables_); }
  const std::vector<Variable>& variables() const { return variables_; }
  // Its own name, or else x1, x2, ...
  std::string name(Index variable) const;
  // "variable 3" or "variable \"load\"", for messages.
  std::string describe(Index variable) const;

  const Box& box() const { return box_; }
  // Whether a point of the box is already the user's point.
  bool plain() const { return plain_; }

  void decode(ConstRow searched, Row point) const;
  // `point` must satisfy allows() in every variable.
  void encode(ConstRow point, Row searched) const;
  bool allows(Index variable, double value) const;

  // One variable's place in the box, or -1 if it is fixed; and where an allowed value lies there.
  Index coordinate_of(Index variable) const;
  double encoded(Index variable, double value) const;
  // The allowed value nearest to any value; and the next above (1) or below (-1) a discrete one.
  double nearest(Index variable, double value) const;
  double neighbour(Index variable, double value, int direction) const;

  // How many values a coordinate of the box can take; infinite if it is continuous.
  double levels(Index coordinate) const;
  // For one that is not continuous: the number, from 0, of the value at x, and where a value lies.
  double level_at(Index coordinate, double x) const;
  double position_of(Index coordinate, double level) const;
  // Whether a coordinate chooses among words that have no order.
  bool unordered(Index coordinate) const;

 private:
  void check(Index variable);
  void check_step(Index variable);
  double stepped(Index variable, double steps) const;
  double decoded(Index variable, double x) const;

  std::vector<Variable> variables_;
  std::vector<Index> free_;     // the variable behind each coordinate of the box
  std::vector<Index> sources_;  // the coordinate behind each variable
  std::vector<Index> coded_;    // the coordinates that are logarithms, steps or number choices
  std::vector<double> tens_;    // by variable: the power of ten that makes its steps whole, or 0
  Points limits_;  // rows of every variable's lower bound, upper bound, and 1 if it is an integer
  Box box_;
  bool plain_ = true;
};

}  // namespace skerry
