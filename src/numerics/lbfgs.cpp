#include "numerics/lbfgs.hpp"

#include <cmath>

#include "skerry/core/archive.hpp"

namespace skerry {

InverseHessian::InverseHessian(Index dimension, Index most_pairs)
    : capacity_(std::clamp<Index>((1 << 17) / dimension, 5, most_pairs)),
      s_(dimension, capacity_),
      y_(dimension, capacity_),
      rho_(capacity_) {
  reset(1.0);
}

void InverseHessian::reset(double scale) {
  s_.resize(0);
  y_.resize(0);
  newest_ = -1;
  scale_ = scale;
}

void InverseHessian::update(ConstRow s, ConstRow y) {
  const double sy = dot(s, y);
  if (!(sy > 1e-10 * std::sqrt(dot(s, s)) * std::sqrt(dot(y, y)))) {
    scale_ *= 2.0;  // no upward curvature: longer steps are in order
    return;
  }
  // BFGS soon shrinks an H that is too large, but is slow to grow one that is too small. So where
  // the pairs can span the space, it starts from the flattest curvature seen.
  const bool spanning = 2 * s.dimension() <= capacity_;
  scale_ = spanning ? std::max(empty() ? 0.0 : scale_, dot(s, s) / sy) : sy / dot(y, y);

  newest_ = (newest_ + 1) % capacity_;
  s_.resize(std::max(s_.size(), newest_ + 1));
  y_.resize(s_.size());
  s_[newest_].copy(s);
  y_[newest_].copy(y);
  rho_[newest_] = 1.0 / sy;
}

void InverseHessian::apply(Row v) const {
  std::array<double, kMostPairs> alpha;
  const auto pair = [this](Index age) { return newest_ - age + (age > newest_ ? capacity_ : 0); };
  for (Index age = 0; age < s_.size(); ++age) {
    const Index i = pair(age);
    alpha[i] = rho_[i] * dot(s_[i], v);
    add_multiple(v, -alpha[i], y_[i]);
  }
  scale(v, scale_);
  for (Index age = s_.size() - 1; age >= 0; --age) {
    const Index i = pair(age);
    add_multiple(v, alpha[i] - rho_[i] * dot(y_[i], v), s_[i]);
  }
}

void InverseHessian::fields(Archive& archive) {
  archive("steps", s_);
  archive("changes", y_);
  archive("rho", rho_);
  archive("newest", newest_);
  archive("scale", scale_);
}

Descent descend(const Slope& slope, const std::vector<double>& start, Index evaluations,
                double tolerance) {
  constexpr Index kPairs = 20;
  Points rows(std::ssize(start), 5);
  const auto [x, gradient, step, next, next_gradient] =
      std::array{rows[0], rows[1], rows[2], rows[3], rows[4]};
  std::ranges::copy(start, x.data());
  std::vector<double> accepted{slope(start, gradient.coordinates())};
  std::vector<double> values = accepted;
  InverseHessian h(x.dimension(), kPairs);
  for (double caution = 1.0; std::ssize(values) < evaluations && caution > 1e-4;) {
    step.copy(gradient);
    h.apply(step);
    if (!(dot(step, gradient) > 0.0)) break;
    scale(step, -caution * std::min(1.0, (h.empty() ? 0.3 : 1.0) / largest_magnitude(step)));
    next.copy(x);
    add_multiple(next, 1.0, step);
    const double value = slope(next.coordinates(), next_gradient.coordinates());
    const bool better = value <= accepted.back() + 1e-4 * dot(step, gradient);
    caution = better ? 1.0 : 0.3 * caution;
    if (better) {
      scale(gradient, -1.0);
      add_multiple(gradient, 1.0, next_gradient);
      h.update(step, gradient);
      x.copy(next);
      gradient.copy(next_gradient);
      accepted.push_back(value);
    }
    values.push_back(accepted.back());
    if (accepted.size() > 3 && accepted.end()[-4] - accepted.back() < tolerance) break;
  }
  return {{x.data(), x.data() + x.dimension()}, values};
}

}  // namespace skerry
