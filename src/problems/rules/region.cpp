#include "problems/rules/region.hpp"

#include <algorithm>
#include <cmath>
#include <optional>

#include "skerry/core/errors.hpp"
#include "skerry/core/random.hpp"

namespace skerry::rules {
namespace {

using Kind = Comparison::Kind;

constexpr Index kMostVariables = 1000;
constexpr Index kMostComparisons = 10'000;
constexpr Index kMostDescents = 40;

// In roundings. A repair aims closer than it must, since the box's coordinates round it again.
constexpr double kAimedAt = 4.0;
constexpr double kAccepted = 64.0;
constexpr double kMargin = 1024.0;
// A curved boundary lies beyond its tangent, so a step overshoots by this share.
constexpr double kOvershoot = 0.003;

bool is_discrete(const Variable& v) { return v.integer || v.step > 0.0 || !v.choices.empty(); }
double width_of(const Variable& v) { return v.upper - v.lower; }

}  // namespace

Region::Region(const Space& space, const std::vector<std::string>& formulas)
    : space_(space), x_(space.dimension()) {
  for (Index i = 0; i < space.dimension(); ++i) x()(i) = space.variables()[i].lower;
  for (const std::string& formula : formulas) {
    for (Comparison& comparison : Comparison::parse(formula, space, x())) {
      for (const Index i : comparison.variables) {
        if (space.coordinate_of(i) >= 0) variables_.push_back(i);
      }
      rules_.push_back({std::move(comparison)});
    }
  }
  std::ranges::sort(variables_);
  variables_.erase(std::unique(variables_.begin(), variables_.end()), variables_.end());
  const Index n = std::ssize(variables_);
  if (n > kMostVariables || std::ssize(rules_) > kMostComparisons) {
    refuse("{}: rules may name {} variables in {} comparisons, not {} in {}",
           option_origin("require"), kMostVariables, kMostComparisons, n, rules_.size());
  }
  for (const Index i : variables_) {
    (is_discrete(space.variables()[i]) ? has_discrete_ : has_continuous_) = true;
  }

  const Index size = std::max<Index>(n, 1);
  scratch_ = Points(size, kScratchRows);
  normals_ = equality_normals_ = Points(size, 0);
  identity_ = InverseHessian(size, 1);
  program_ = QuadraticProgram(size);
  for (Rule& rule : rules_) classify(rule);
  find_equality_normals();
}

// A rule is linear if its slopes along the box's edges predict it at random points.
void Region::classify(Rule& rule) {
  const auto& all = space_.variables();
  const auto named = [&](Index i) { return std::ranges::count(rule.comparison.variables, i) > 0; };
  for (const Index i : variables_) x()(i) = all[i].lower;
  const Comparison::Value corner = rule.comparison.evaluate();
  std::vector<double> slopes;
  double least_change = kInfinity;
  for (const Index i : variables_) {
    const Variable& v = all[i];
    x()(i) = v.upper;
    slopes.push_back(named(i) ? (rule.comparison.evaluate().excess - corner.excess) / width_of(v)
                              : 0.0);
    x()(i) = v.lower;
    rule.discrete = rule.discrete && (!named(i) || is_discrete(v));
    if (slopes.back() == 0.0 || !is_discrete(v)) continue;
    least_change = std::min(least_change,
                            std::abs(slopes.back()) * (space_.neighbour(i, v.lower, 1) - v.lower));
  }

  Random random(1);
  bool linear = rule.comparison.kind != Kind::kCondition;
  for (Index trial = 0; trial < 16 && linear; ++trial) {
    double predicted = corner.excess;
    double size = corner.size;
    for (std::size_t k = 0; k < variables_.size(); ++k) {
      const Variable& v = all[variables_[k]];
      const double offset = random.uniform() * width_of(v);
      x()(variables_[k]) = v.lower + offset;
      predicted += slopes[k] * offset;
      size += std::abs(slopes[k]) * (std::abs(v.lower) + width_of(v));
    }
    linear = std::abs(rule.comparison.evaluate().excess - predicted) <= 1e-10 * size;
  }
  if (linear) rule.slopes = std::move(slopes);
  if (linear && rule.discrete && least_change < kInfinity) rule.least_change = least_change;
  if (!linear && rule.comparison.kind == Kind::kEqual) {
    refuse(
        "{}: \"{}\" is an equality that is not linear; solve it for one variable in your "
        "objective, or allow a band with two inequalities",
        option_origin("require"), rule.comparison.formula);
  }
}

void Region::find_equality_normals() {
  const Row normal = scratch_[kStep];
  for (const Rule& rule : rules_) {
    if (rule.comparison.kind != Kind::kEqual) continue;
    for (std::size_t k = 0; k < variables_.size(); ++k) {
      normal(k) = rule.slopes[k] * width_of(space_.variables()[variables_[k]]);
    }
    const double before = dot(normal, normal);
    for (Index e = 0; e < equality_normals_.size(); ++e) {
      add_multiple(normal, -dot(normal, equality_normals_[e]), equality_normals_[e]);
    }
    const double square = dot(normal, normal);
    if (!(square > 1e-20 * before)) continue;
    scale(normal, 1.0 / std::sqrt(square));
    equality_normals_.push_back(normal.coordinates());
  }
}

double Region::rounding(const Rule& rule, Comparison::Value value) const {
  double size = value.size;
  for (std::size_t k = 0; k < rule.slopes.size(); ++k) {
    size += std::abs(rule.slopes[k] * (*x_)(variables_[k]));
  }
  return std::isfinite(size) ? 0.5 * std::numeric_limits<double>::epsilon() * size : 0.0;
}

// Steps such as 0.1 are not exact, so a rule on them alone is judged as an equality is.
bool Region::holds(const Rule& rule, double roundings) const {
  const Comparison::Value value = rule.comparison.evaluate();
  const Kind kind = rule.comparison.kind;
  const double slack =
      kind == Kind::kEqual || rule.discrete ? roundings * rounding(rule, value) : 0.0;
  if (kind == Kind::kEqual) return std::abs(value.excess) <= slack;
  return kind == Kind::kBelow ? value.excess < -slack : value.excess <= slack;
}

bool Region::all_hold(double roundings) const {
  return std::ranges::all_of(rules_, [&](const Rule& rule) { return holds(rule, roundings); });
}

bool Region::contains_x() const { return all_hold(kAccepted); }

std::vector<std::string> Region::broken() const {
  std::vector<std::string> formulas;
  for (const Rule& rule : rules_) {
    if (!holds(rule, kAccepted)) formulas.push_back(rule.comparison.formula);
  }
  return formulas;
}

double Region::violation() const {
  double sum = 0.0;
  for (const Rule& rule : rules_) {
    if (holds(rule, kAimedAt)) continue;
    const double excess = std::abs(rule.comparison.evaluate().excess);
    sum += 0.5 + (rule.least_change > 0.0 ? excess / rule.least_change : excess);
  }
  return sum;
}

void Region::gradient(const Rule& rule, Row slopes) {
  if (!rule.slopes.empty()) return static_cast<void>(std::ranges::copy(rule.slopes, slopes.data()));
  set_zero(slopes);
  if (rule.comparison.kind == Kind::kCondition) return;
  const double here = rule.comparison.evaluate().excess;
  for (const Index i : rule.comparison.variables) {
    if (space_.coordinate_of(i) < 0) continue;
    const Variable& v = space_.variables()[i];
    const double value = x()(i);
    const double length =
        1e-7 * std::min(width_of(v), std::max(std::abs(value), 1e-3 * width_of(v)));
    const double step = value + length <= v.upper ? length : -length;
    x()(i) = value + step;
    const Index k = std::ranges::lower_bound(variables_, i) - variables_.begin();
    slopes(k) = (rule.comparison.evaluate().excess - here) / step;
    x()(i) = value;
  }
}

std::vector<Rules::Tangent> Region::tangents() {
  std::vector<Rules::Tangent> all;
  const Row slopes = scratch_[kMirror];
  for (const Rule& rule : rules_) {
    gradient(rule, slopes);
    Rules::Tangent tangent{Point(space_.box().dimension()), -rule.comparison.evaluate().excess};
    for (std::size_t k = 0; k < variables_.size(); ++k) {
      const Index i = variables_[k];
      const Variable& v = space_.variables()[i];
      const double per_coordinate =
          v.log_scaled ? x()(i)
          : !v.choices.empty()
              ? (v.choices.back() - v.choices.front()) / static_cast<double>(v.choices.size() - 1)
          : v.step > 0.0 ? v.step
                         : 1.0;
      (*tangent.normal)(space_.coordinate_of(i)) = slopes(k) * per_coordinate;
    }
    if (!std::isfinite(tangent.room + dot(*tangent.normal, *tangent.normal))) continue;
    all.push_back(tangent);
    if (rule.comparison.kind != Kind::kEqual) continue;
    scale(*tangent.normal, -1.0);
    all.push_back({tangent.normal, -tangent.room});
  }
  return all;
}

// Discrete variables stay where they are if the others can make up for them. Otherwise they are
// projected as if continuous, rounded, and moved a step at a time.
bool Region::project() {
  const Row before = scratch_[kBefore];
  const auto descend_or_return = [&] {
    for (std::size_t k = 0; k < variables_.size(); ++k) before(k) = x()(variables_[k]);
    if (has_continuous_ ? descend(false) : all_hold(kAimedAt)) return true;
    for (std::size_t k = 0; k < variables_.size(); ++k) x()(variables_[k]) = before(k);
    return false;
  };
  const auto round = [this] {
    for (const Index i : variables_) x()(i) = space_.nearest(i, x()(i));
  };
  round();
  if (descend_or_return()) return true;
  if (!has_discrete_) return false;
  descend(true);
  round();
  for (Index moves = 0; !descend_or_return(); ++moves) {
    if (moves > 2 * std::ssize(variables_) || !step_discrete()) return false;
  }
  return true;
}

// Each step is the shortest that satisfies the linearised rules and the bounds.
bool Region::descend(bool moves_discrete) {
  const Row step = scratch_[kStep];
  const auto solve = [&](bool keeps_margin) {
    return linearise(moves_discrete, keeps_margin) &&
           program_.solve(identity_, scratch_[kZero],
                          {normals_, limits_, scratch_[kLow], scratch_[kHigh]}, step, multipliers_);
  };
  for (Index descents = 0; !all_hold(kAimedAt); ++descents) {
    if (descents == kMostDescents || !(solve(true) || solve(false))) return false;
    for (std::size_t k = 0; k < variables_.size(); ++k) {
      const Variable& v = space_.variables()[variables_[k]];
      double& value = x()(variables_[k]);
      value = std::clamp(value + scratch_[kUnit](k) * step(k), v.lower, v.upper);
    }
  }
  return true;
}

// False if a broken rule gives no direction.
bool Region::linearise(bool moves_discrete, bool keeps_margin) {
  const Row unit = scratch_[kUnit];
  for (std::size_t k = 0; k < variables_.size(); ++k) {
    const Variable& v = space_.variables()[variables_[k]];
    const double value = x()(variables_[k]);
    const double length = v.log_scaled ? value * std::log(v.upper / v.lower) : width_of(v);
    unit(k) = moves_discrete || !is_discrete(v) ? length : 0.0;
    scratch_[kLow](k) = (v.lower - value) / length;
    scratch_[kHigh](k) = (v.upper - value) / length;
  }
  limits_.clear();
  const Row normal = scratch_[kMirror];
  const auto add = [&](double factor, double limit) {
    limits_.push_back(limit * std::abs(factor));
    normals_.resize(std::ssize(limits_));
    normals_[normals_.size() - 1].assign([&](Index j) { return factor * normal[j]; });
  };
  for (const Rule& rule : rules_) {
    gradient(rule, normal);
    normal.assign([&](Index j) { return normal[j] * unit[j]; });
    const double length = std::sqrt(dot(normal, normal));
    const Comparison::Value value = rule.comparison.evaluate();
    if (!(length > 0.0 && std::isfinite(length + value.excess))) {
      if (holds(rule, kAimedAt)) continue;
      return false;
    }
    if (rule.comparison.kind == Kind::kEqual) {
      add(1.0 / length, -value.excess);
      add(-1.0 / length, value.excess);
      continue;
    }
    double margin = kMargin * rounding(rule, value) + 1e-15 * length;
    if (rule.slopes.empty()) margin += kOvershoot * std::max(value.excess, 0.0);
    if (rule.comparison.kind == Kind::kBelow) margin += rule.least_change;
    add(1.0 / length, -value.excess - (keeps_margin ? margin : 0.0));
  }
  normals_.resize(std::ssize(limits_));
  multipliers_.resize(limits_.size());
  return true;
}

// Takes the one step of a discrete variable that lessens the violation most, if any does.
bool Region::step_discrete() {
  double least = violation();
  std::optional<std::pair<Index, double>> best;
  for (const Index i : variables_) {
    if (!is_discrete(space_.variables()[i])) continue;
    const double value = x()(i);
    for (const int direction : {-1, 1}) {
      x()(i) = space_.neighbour(i, value, direction);
      if (const double there = violation(); there < least) {
        least = there;
        best = {i, x()(i)};
      }
    }
    x()(i) = value;
  }
  if (best) x()(best->first) = best->second;
  return best.has_value();
}

// Motzkin and Schoenberg's reflections (1954), within the plane of the equalities. For variables
// that must be in order, they sort.
void Region::fold() {
  const Index n = std::ssize(variables_);
  const auto variable = [this](Index k) -> const Variable& {
    return space_.variables()[variables_[k]];
  };
  const Row normal = scratch_[kMirror];
  // Changes the rule with this gradient by -shift, unless the equalities leave no way to.
  const auto move = [&](double shift, bool within_plane) {
    for (Index k = 0; k < n; ++k) normal(k) *= width_of(variable(k));
    const double whole = dot(normal, normal);
    for (Index e = 0; e < equality_normals_.size() && within_plane; ++e) {
      add_multiple(normal, -dot(normal, equality_normals_[e]), equality_normals_[e]);
    }
    const double square = dot(normal, normal);
    if (!(square > 1e-12 * whole && std::isfinite(shift / square))) return false;
    for (Index k = 0; k < n; ++k) {
      x()(variables_[k]) -= shift / square * normal(k) * width_of(variable(k));
    }
    return true;
  };

  for (Index sweep = 0, moved = 1; sweep < 20 + 2 * n && moved > 0; ++sweep) {
    moved = 0;
    for (const Rule& rule : rules_) {
      if (holds(rule, 1e6)) continue;
      const bool equality = rule.comparison.kind == Kind::kEqual;
      gradient(rule, normal);
      moved += move((equality ? 1.0 : 2.0) * rule.comparison.evaluate().excess, !equality) ? 1 : 0;
    }
    for (Index k = 0; k < n; ++k) {
      const double value = x()(variables_[k]);
      const double beyond = value - std::clamp(value, variable(k).lower, variable(k).upper);
      if (beyond == 0.0) continue;
      set_zero(normal);
      normal(k) = 1.0;
      moved += move(2.0 * beyond, true) ? 1 : 0;
    }
  }
}

}  // namespace skerry::rules
