#include "algorithms/parts/linearisation.hpp"

#include <cmath>

#include "skerry/core/archive.hpp"

namespace skerry {
namespace {

constexpr double kMargin = 1e-12;  // as a distance in the unit box
constexpr Index kLargestProgram = 300;

}  // namespace

bool Linearisation::affordable(const Problem& problem) {
  const Index n = problem.space.box().dimension();
  return problem.constraints() == 0 ||
         (n <= kLargestProgram && n * problem.constraints() < 1 << 20);
}

Linearisation::Linearisation(Index dimension, Index inequalities, Index equalities,
                             double tolerance)
    : outputs(1 + inequalities + equalities),
      slopes(dimension, std::ssize(outputs)),
      free_(dimension),
      reach_(dimension, 2) {
  for (Index c = 1; c <= inequalities + equalities; ++c) {
    const bool equality = c > inequalities;
    sides_.push_back({c, 1.0, equality ? tolerance : 0.0});
    if (equality) sides_.push_back({c, -1.0, tolerance});
  }
  if (sides_.empty()) return;
  normals_ = Points(slopes.dimension(), std::ssize(sides_));
  lengths_ = limits_ = multipliers_ = std::vector<double>(sides_.size());
  program_ = QuadraticProgram(slopes.dimension());
}

void Linearisation::forget() {
  for (Index c = 0; c < slopes.size(); ++c) set_zero(slopes[c]);
  for (Side& side : sides_) side.multiplier = side.weight = 0.0;
}

double Linearisation::find_step(const Box& box, ConstRow x, const InverseHessian& h, Row p) {
  reach_[0].assign([&](Index j) { return (box.lower()[j] - x[j]) * box.inverse_width()[j]; });
  reach_[1].assign([&](Index j) { return (box.upper()[j] - x[j]) * box.inverse_width()[j]; });
  return sides_.empty() ? projected_step(h, p) : constrained_step(h, p);
}

double Linearisation::projected_step(const InverseHessian& h, Row p) {
  const ConstRow g = slopes[0];
  const Pack zero(0.0);
  const auto leaves = [&](Pack direction, Index j) {
    return ((reach_[0][j] == zero) & (direction < zero)) |
           ((reach_[1][j] == zero) & (direction > zero));
  };
  (*free_).assign([&](Index j) { return xsimd::select(leaves(-g[j], j), zero, Pack(1.0)); });
  p.assign([&](Index j) { return -g[j] * (*free_)[j]; });
  h.apply(p);
  p.assign([&](Index j) { return xsimd::select(leaves(p[j], j), zero, p[j] * (*free_)[j]); });
  return dot(g, p);
}

double Linearisation::constrained_step(const InverseHessian& h, Row p) {
  for (Index i = 0; i < std::ssize(sides_); ++i) {
    Side& side = sides_[i];
    const ConstRow slope = slopes[side.output];
    lengths_[i] = std::sqrt(dot(slope, slope));
    const double factor = lengths_[i] > 0.0 ? side.sign / lengths_[i] : 0.0;
    normals_[i].assign([=](Index j) { return factor * slope[j]; });
    side.margin = std::min(kMargin * lengths_[i], side.room > 0.0 ? 0.5 * side.room : kInfinity);
  }

  // Far from feasibility the linear constraints may contradict each other, so ask for less.
  for (const double share : {1.0, 0.5, 0.1, 0.01}) {
    if (!solve_relaxed(h, share, p)) continue;
    double slope = dot(slopes[0], p);
    for (Index i = 0; i < std::ssize(sides_); ++i) {
      Side& side = sides_[i];
      if (lengths_[i] == 0.0) continue;
      side.multiplier = multipliers_[i] / lengths_[i];
      side.weight = std::max(1.5 * side.multiplier, 0.5 * side.weight + 0.75 * side.multiplier);
      slope -= side.weight * share * std::max(0.0, side.excess(outputs));
    }
    return slope;
  }
  return 0.0;
}

// The step that removes this share of each violation.
bool Linearisation::solve_relaxed(const InverseHessian& h, double share, Row p) {
  for (Index i = 0; i < std::ssize(sides_); ++i) {
    const double excess = sides_[i].excess(outputs);
    limits_[i] = lengths_[i] > 0.0 ? -std::min(excess, share * excess) / lengths_[i] : 0.0;
  }
  return program_.solve(h, slopes[0], {normals_, limits_, reach_[0], reach_[1]}, p, multipliers_);
}

double Linearisation::merit(std::span<const double> at) const {
  double merit = at[0];
  for (const Side& side : sides_) merit += side.weight * std::max(0.0, side.excess(at));
  return merit;
}

void Linearisation::lagrangian_slope(Row out) const {
  out.copy(slopes[0]);
  for (const Side& side : sides_) {
    if (side.multiplier > 0.0) add_multiple(out, side.sign * side.multiplier, slopes[side.output]);
  }
}

void Linearisation::drop_held(Row v) const {
  if (sides_.empty()) v.assign([&](Index j) { return v[j] * (*free_)[j]; });
}

void Linearisation::fields(Archive& archive) {
  archive("outputs", outputs);
  archive("slopes", slopes);
  archive("sides", sides_);
  archive("free", free_);
}

}  // namespace skerry
