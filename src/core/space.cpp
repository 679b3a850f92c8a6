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

// Half a cell beyond each end makes the first and last whole numbers as likely as the others.
Range searched_range(const Variable& v) {
  if (!v.choices.empty()) return {-0.5, static_cast<double>(v.choices.size()) - 0.5};
  const double margin = v.integer ? 0.5 : 0.0;
  if (v.log_scaled) return {std::log(v.lower - margin), std::log(v.upper + margin)};
  return {v.lower - margin, v.upper + margin};
}

double nearest_whole(double x) { return std::floor(x + 0.5); }

// For a choice or a logarithm.
double decoded(const Variable& v, double x) {
  if (!v.choices.empty()) {
    const auto last = static_cast<double>(v.choices.size() - 1);
    return v.choices[static_cast<Index>(std::clamp(nearest_whole(x), 0.0, last))];
  }
  return std::clamp(v.integer ? nearest_whole(std::exp(x)) : std::exp(x), v.lower, v.upper);
}

double encoded(const Variable& v, double value) {
  if (v.choices.empty()) return v.log_scaled ? std::log(value) : value;
  return static_cast<double>(std::ranges::find(v.choices, value) - v.choices.begin());
}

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
    const bool stepped = !v.choices.empty() || (v.integer && !v.log_scaled);
    plain_ = plain_ && !fixed && !stepped && !v.log_scaled;
    limits_[kLower](i) = v.lower;
    limits_[kUpper](i) = v.upper;
    limits_[kWhole](i) = v.integer ? 1.0 : 0.0;
    if (fixed) continue;
    if (v.log_scaled || !v.choices.empty()) coded_.push_back(std::ssize(free_));
    sources_[i] = std::ssize(free_);
    free_.push_back(i);
    lower.push_back(range.lower);
    upper.push_back(range.upper);
    grain.push_back(stepped ? 1.0 : 0.0);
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
  for (const Index k : coded_) point(free_[k]) = decoded(variables_[free_[k]], searched(k));
}

void Space::encode(ConstRow point, Row searched) const {
  for (Index k = 0; k < std::ssize(free_); ++k) {
    searched(k) = encoded(variables_[free_[k]], point(free_[k]));
  }
}

double Space::levels(Index coordinate) const {
  if (free_.empty()) return 1.0;
  const Variable& v = variables_[free_[coordinate]];
  if (!v.choices.empty()) return static_cast<double>(v.choices.size());
  return v.integer ? v.upper - v.lower + 1.0 : kInfinity;
}

double Space::level_at(Index coordinate, double x) const {
  if (free_.empty()) return 0.0;
  const Variable& v = variables_[free_[coordinate]];
  const double first = v.choices.empty() ? v.lower : 0.0;
  const double whole = nearest_whole(v.log_scaled ? std::exp(x) : x);
  return std::clamp(whole - first, 0.0, levels(coordinate) - 1.0);
}

double Space::position_of(Index coordinate, double level) const {
  if (free_.empty()) return 0.0;
  const Variable& v = variables_[free_[coordinate]];
  return v.choices.empty() ? encoded(v, v.lower + level) : level;
}

bool Space::unordered(Index coordinate) const {
  if (free_.empty()) return false;
  const Variable& v = variables_[free_[coordinate]];
  return v.labels.size() > 2 && !v.ordered;
}

bool Space::allows(Index variable, double value) const {
  const Variable& v = variables_[variable];
  if (!v.choices.empty()) return std::ranges::find(v.choices, value) != v.choices.end();
  return value >= v.lower && value <= v.upper && (!v.integer || value == std::floor(value));
}

}  // namespace skerry
