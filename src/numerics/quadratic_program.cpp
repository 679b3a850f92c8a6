#include "numerics/quadratic_program.hpp"

#include <algorithm>

#include "numerics/dense.hpp"

namespace skerry {

QuadraticProgram::QuadraticProgram(Index dimension)
    : multipliers_(dimension + 1),
      normals_(dimension, dimension + 1),
      images_(dimension, dimension + 1),
      gram_(dimension + 1, dimension + 1),
      factor_(dimension + 1, dimension + 1),
      scratch_(dimension, 2) {
  active_.reserve(dimension + 1);
}

bool QuadraticProgram::solve(const InverseHessian& h, ConstRow g, const Constraints& constraints,
                             Row p, std::span<double> multipliers) {
  active_.clear();
  p.assign([g](Index j) { return -g[j]; });
  h.apply(p);
  // Rounding can make the method cycle.
  for (Index rounds_left = 10 + 5 * p.dimension();; --rounds_left) {
    const Breach breach = worst_breach(constraints, p);
    if (breach.constraint < 0) break;
    if (rounds_left == 0 || !enforce(h, constraints, breach, p)) return false;
  }
  std::ranges::fill(multipliers, 0.0);
  for (Index i = 0; i < std::ssize(active_); ++i) {
    if (active_[i] < std::ssize(multipliers)) multipliers[active_[i]] = multipliers_[i];
  }
  return true;
}

QuadraticProgram::Breach QuadraticProgram::worst_breach(const Constraints& constraints,
                                                        ConstRow p) const {
  Breach worst{-1, 1e-12 * largest_magnitude(p)};
  const auto consider = [&](Index constraint, double excess) {
    if (excess > worst.excess && std::ranges::count(active_, constraint) == 0) {
      worst = {constraint, excess};
    }
  };
  const Index m = constraints.normals.size();
  for (Index i = 0; i < m; ++i) consider(i, dot(constraints.normals[i], p) - constraints.limits[i]);
  for (Index k = 0; k < p.dimension(); ++k) {
    consider(m + 2 * k, p(k) - constraints.high(k));
    consider(m + 2 * k + 1, constraints.low(k) - p(k));
  }
  return worst;
}

// Moves p along the active constraints until this one holds too, releasing any whose multiplier
// falls to zero on the way.
bool QuadraticProgram::enforce(const InverseHessian& h, const Constraints& constraints,
                               Breach breach, Row p) {
  Index q = std::ssize(active_);
  if (const Index bound = breach.constraint - constraints.normals.size(); bound >= 0) {
    set_zero(normals_[q]);
    normals_[q](bound / 2) = bound % 2 == 0 ? 1.0 : -1.0;
  } else {
    normals_[q].copy(constraints.normals[breach.constraint]);
  }
  images_[q].copy(normals_[q]);
  h.apply(images_[q]);
  for (Index i = 0; i <= q; ++i) gram_(i, q) = dot(normals_[i], images_[q]);
  multipliers_[q] = 0.0;
  active_.push_back(breach.constraint);

  for (; dense::factor_unblocked(gram_.all().part(0, 0, q, q), factor_); --q) {
    const Row r(scratch_[0].data(), q);
    for (Index i = 0; i < q; ++i) r(i) = gram_(i, q);
    dense::solve_factored(factor_, tile_of(r));
    const Row z = scratch_[1];
    z.copy(images_[q]);
    for (Index i = 0; i < q; ++i) add_multiple(z, -r(i), images_[i]);

    const double rate = dot(normals_[q], z);
    const bool independent = q < p.dimension() && rate > 1e-13 * gram_(q, q);
    double t = independent ? breach.excess / rate : kInfinity;
    Index blocking = -1;
    for (Index i = 0; i < q; ++i) {
      if (!(r(i) > 0.0 && multipliers_[i] / r(i) < t)) continue;
      t = multipliers_[i] / r(i);
      blocking = i;
    }
    if (!(t < kInfinity)) return false;

    for (Index i = 0; i < q; ++i) multipliers_[i] -= t * r(i);
    multipliers_[q] += t;
    if (independent) {
      add_multiple(p, -t, z);
      breach.excess -= t * rate;
    }
    if (blocking < 0) return true;
    release(blocking);
  }
  return false;
}

void QuadraticProgram::release(Index slot) {
  active_.erase(active_.begin() + slot);
  for (Index k = slot; k < std::ssize(active_); ++k) {
    multipliers_[k] = multipliers_[k + 1];
    normals_[k].copy(normals_[k + 1]);
    images_[k].copy(images_[k + 1]);
    for (Index i = 0; i <= k; ++i) gram_(i, k) = gram_(i < slot ? i : i + 1, k + 1);
  }
}

}  // namespace skerry
