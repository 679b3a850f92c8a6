#include "skerry/core/space.hpp"

#include <algorithm>
#include <cmath>

#include "skerry/core/errors.hpp"

namespace skerry {
namespace {

enum Limit { kLower, kUpper, kWhole };

struct Range {
  double lower;
  double upper;
};

double steps_in(const Variable& v) { return std::floor((v.upper - v.lower) / v.step + 1e-9); }

// Half a cell beyond each end makes the first and last whole numbers as likely as the others.
Range searched_range(const Variable& v) {
  if (!v.choices.empty()) return {-0.5, static_cast<double>(v.choices.size()) - 0.5};
  if (v.step > 0.0 && !v.log_scaled) return {-0.5, steps_in(v) + 0.5};
  const double margin = v.step > 0.0 ? std::min(v.step, v.lower) / 2 : v.integer ? 0.5 : 0.0;
  if (v.log_scaled) return {std::log(v.lower - margin), std::log(v.upper + margin)};
  return {v.lower - margin, v.upper + margin};
}

double nearest_whole(double x) { return std::floor(x + 0.5); }

Pack gather(ConstRow x, const Index* coordinates) {
  return [&]<std::size_t... kLane>(std::index_sequence<kLane...>) {
    return Pack(Pack::register_type{x(coordinates[kLane])...});
  }
  (std::make_index_sequence<kLanes>());
}

}  // namespace

Space::Space(std::vector<Variable> variables)
    : variables_(std::move(variables)), sources_(padded(dimension())), limits_(dimension(), 3) {
  std::vector<double> lower;
  std::vector<double> upper;
  std::vector<double> grain;
  for (Index i = 0; i < dimension(); ++i) {
    check(i);
    const Variable& v = variables_[i];
    const Range range = searched_range(v);
    const bool fixed = v.lower == v.upper || range.lower == range.upper;
    const bool whole = !v.choices.empty() || ((v.integer || v.step > 0.0) && !v.log_scaled);
    plain_ = plain_ && !fixed && !whole && !v.log_scaled;
    limits_[kLower](i) = v.lower;
    limits_[kUpper](i) = v.upper;
    limits_[kWhole](i) = v.integer ? 1.0 : 0.0;
    if (fixed) continue;
    if (v.log_scaled || !v.choices.empty() || v.step > 0.0) coded_.push_back(std::ssize(free_));
    sources_[i] = std::ssize(free_);
    free_.push_back(i);
    lower.push_back(range.lower);
    upper.push_back(range.upper);
    grain.push_back(whole ? 1.0 : 0.0);
  }
  // With every variable fixed, algorithms get one coordinate that changes nothing.
  box_ = free_.empty() ? Box(std::array{0.0}, std::array{1.0}) : Box(lower, upper, grain);
}

Space Space::cube(Index dimension, double lower, double upper) {
  Variable variable;
  variable.lower = lower;
  variable.upper = upper;
  return Space(std::vector(dimension, variable));
}

// Also tightens the bounds to the values that the variable can take.
void Space::check(Index variable) {
  Variable& v = variables_[variable];
  if (!v.choices.empty()) {
    v.lower = std::ranges::min(v.choices);
    v.upper = std::ranges::max(v.choices);
  }
  if (!(std::abs(v.lower) <= kMaxBound && std::abs(v.upper) <= kMaxBound)) {
    refuse("{} has bounds {} and {}; they must be numbers between -{} and {}", describe(variable),
           v.lower, v.upper, kMaxBound, kMaxBound);
  }
  if (v.lower > v.upper) {
    refuse("{} has a lower bound, {}, above its upper bound, {}", describe(variable), v.lower,
           v.upper);
  }
  if (v.integer) {
    if (std::ceil(v.lower) > v.upper) {
      refuse("{} is an integer, but no whole number lies between {} and {}", describe(variable),
             v.lower, v.upper);
    }
    v.lower = std::ceil(v.lower) + 0.0;  // adding zero turns -0 into 0
    v.upper = std::floor(v.upper);
  }
  if (v.log_scaled && v.lower <= 0.0) {
    refuse("{} is log-scaled, so its lower bound must be above 0, not {}", describe(variable),
           v.lower);
  }
  if (v.step != 0.0) check_step(variable);
}

void Space::check_step(Index variable) {
  constexpr double kMostExact = 1e15;
  Variable& v = variables_[variable];
  if (!(v.step > 0.0) || !v.choices.empty() || (v.integer && v.step != std::floor(v.step))) {
    refuse("{} has a step of {}; it must be above 0, whole for an integer, and without choices",
           describe(variable), v.step);
  }
  const double size = std::max(std::abs(v.lower), std::abs(v.upper));
  if (size / v.step > kMostExact || (v.lower < v.upper && steps_in(v) == 0.0)) {
    refuse("{} has a step of {}, which is too {} for its bounds, {} and {}", describe(variable),
           v.step, steps_in(v) == 0.0 ? "large" : "small", v.lower, v.upper);
  }
  tens_.resize(dimension());
  const auto makes_whole = [](double ten, double x) { return std::round(x * ten) / ten == x; };
  double ten = 1.0;
  for (Index digits = 0; digits <= 22 && size * ten <= kMostExact; ++digits, ten *= 10.0) {
    if (!makes_whole(ten, v.lower) || !makes_whole(ten, v.step)) continue;
    tens_[variable] = ten;
    break;
  }
  v.upper = stepped(variable, steps_in(v));
}

// In whole numbers where it can, so that three steps of 0.1 are the 0.3 that the user would type.
double Space::stepped(Index variable, double steps) const {
  const Variable& v = variables_[variable];
  const double ten = tens_[variable];
  if (ten == 0.0) return v.lower + steps * v.step;
  return (std::round(v.lower * ten) + steps * std::round(v.step * ten)) / ten + 0.0;
}

// For a choice, a step or a logarithm.
double Space::decoded(Index variable, double x) const {
  const Variable& v = variables_[variable];
  if (!v.choices.empty()) {
    const auto last = static_cast<double>(v.choices.size() - 1);
    return v.choices[static_cast<Index>(std::clamp(nearest_whole(x), 0.0, last))];
  }
  if (v.log_scaled) return nearest(variable, std::exp(x));
  return stepped(variable, std::clamp(nearest_whole(x), 0.0, steps_in(v)));
}

double Space::encoded(Index variable, double value) const {
  const Variable& v = variables_[variable];
  if (v.log_scaled) return std::log(value);
  if (v.step > 0.0) return nearest_whole((value - v.lower) / v.step);
  if (v.choices.empty()) return value;
  return static_cast<double>(std::ranges::find(v.choices, value) - v.choices.begin());
}

double Space::nearest(Index variable, double value) const {
  const Variable& v = variables_[variable];
  if (!v.choices.empty()) {
    return std::ranges::min(v.choices, {}, [value](double c) { return std::abs(c - value); });
  }
  // From 2^52 on, adding a half could round up.
  const bool rounds = v.integer && std::abs(value) < 0x1p52;
  if (v.step == 0.0) return std::clamp(rounds ? nearest_whole(value) : value, v.lower, v.upper);
  return stepped(variable, std::clamp(nearest_whole((value - v.lower) / v.step), 0.0, steps_in(v)));
}

double Space::neighbour(Index variable, double value, int direction) const {
  const Variable& v = variables_[variable];
  if (v.choices.empty()) {
    return nearest(variable, value + direction * (v.step > 0.0 ? v.step : 1.0));
  }
  double next = direction > 0 ? v.upper : v.lower;
  for (const double choice : v.choices) {
    if (direction * (choice - value) > 0.0 && direction * (choice - next) < 0.0) next = choice;
  }
  return next;
}

Index Space::coordinate_of(Index variable) const {
  const Index k = sources_[variable];
  return k < std::ssize(free_) && free_[k] == variable ? k : -1;
}

std::string Space::name(Index variable) const {
  const std::string& name = variables_[variable].name;
  return name.empty() ? fmt::format("x{}", variable + 1) : name;
}

std::string Space::describe(Index variable) const {
  const std::string& name = variables_[variable].name;
  return name.empty() ? fmt::format("variable {}", variable + 1)
                      : fmt::format("variable \"{}\"", name);
}

void Space::decode(ConstRow searched, Row point) const {
  // Clamping also gives a fixed variable its value, whichever coordinate it read.
  const auto fill = [point, limits = PointsView(limits_)](auto read) {
    point.assign([&](Index j) {
      const Pack x = read(j);
      const Pack value = xsimd::select(limits[kWhole][j] > Pack(0.0), xsimd::floor(x + 0.5), x);
      return xsimd::clip(value, limits[kLower][j], limits[kUpper][j]);
    });
  };
  if (std::ssize(free_) == dimension()) {
    fill([searched](Index j) { return searched[j]; });
  } else {
    fill([searched, from = sources_.data()](Index j) {
      return gather(searched, from + j * kLanes);
    });
  }
  for (const Index k : coded_) point(free_[k]) = decoded(free_[k], searched(k));
}

void Space::encode(ConstRow point, Row searched) const {
  for (Index k = 0; k < std::ssize(free_); ++k) {
    searched(k) = encoded(free_[k], point(free_[k]));
  }
}

double Space::levels(Index coordinate) const {
  if (free_.empty()) return 1.0;
  const Variable& v = variables_[free_[coordinate]];
  if (!v.choices.empty()) return static_cast<double>(v.choices.size());
  if (v.step > 0.0) return steps_in(v) + 1.0;
  return v.integer ? v.upper - v.lower + 1.0 : kInfinity;
}

double Space::level_at(Index coordinate, double x) const {
  if (free_.empty()) return 0.0;
  const Variable& v = variables_[free_[coordinate]];
  if (v.step > 0.0) return nearest_whole((decoded(free_[coordinate], x) - v.lower) / v.step);
  const double first = v.choices.empty() ? v.lower : 0.0;
  const double whole = nearest_whole(v.log_scaled ? std::exp(x) : x);
  return std::clamp(whole - first, 0.0, levels(coordinate) - 1.0);
}

double Space::position_of(Index coordinate, double level) const {
  if (free_.empty()) return 0.0;
  const Variable& v = variables_[free_[coordinate]];
  if (!v.choices.empty()) return level;
  const Index i = free_[coordinate];
  return encoded(i, v.step > 0.0 ? stepped(i, level) : v.lower + level);
}

bool Space::unordered(Index coordinate) const {
  if (free_.empty()) return false;
  const Variable& v = variables_[free_[coordinate]];
  return v.labels.size() > 2 && !v.ordered;
}

bool Space::allows(Index variable, double value) const {
  const Variable& v = variables_[variable];
  if (!v.choices.empty()) return std::ranges::find(v.choices, value) != v.choices.end();
  return value >= v.lower && value <= v.upper && value == nearest(variable, value);
}

}  // namespace skerry
