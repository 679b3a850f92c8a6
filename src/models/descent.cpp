#include "models/descent.hpp"

#include <algorithm>
#include <cmath>
#include <deque>

#include "models/dense.hpp"

namespace skerry {
namespace {

using dense::dot;
using Vector = std::vector<double>;

// a + scale b
Vector plus(Vector a, double scale, const Vector& b) {
  for (std::size_t i = 0; i < a.size(); ++i) a[i] += scale * b[i];
  return a;
}

// The latest steps s and their changes of gradient y, which stand for the inverse Hessian.
class Curvature {
 public:
  void add(Vector s, Vector y) {
    const double sy = dot(s, y);
    if (!(sy > 1e-10 * dot(y, y))) return;
    if (pairs_.size() == kKept) pairs_.pop_back();
    pairs_.push_front({std::move(s), std::move(y), sy});
  }

  bool empty() const { return pairs_.empty(); }

  Vector times(Vector q) const {
    if (empty()) return q;
    Vector shares;
    for (const Pair& pair : pairs_) {
      shares.push_back(dot(pair.s, q) / pair.sy);
      q = plus(std::move(q), -shares.back(), pair.y);
    }
    const double scale = pairs_[0].sy / dot(pairs_[0].y, pairs_[0].y);
    for (double& value : q) value *= scale;
    for (Index k = std::ssize(pairs_) - 1; k >= 0; --k) {
      const double excess = shares[k] - dot(pairs_[k].y, q) / pairs_[k].sy;
      q = plus(std::move(q), excess, pairs_[k].s);
    }
    return q;
  }

 private:
  static constexpr std::size_t kKept = 20;
  struct Pair {
    Vector s;
    Vector y;
    double sy;
  };
  std::deque<Pair> pairs_;  // newest first
};

}  // namespace

Descent descend(const Slope& slope, Vector start, Index evaluations, double tolerance) {
  Vector gradient(start.size());
  Vector next_gradient(start.size());
  Vector accepted{slope(start, gradient)};
  Descent descent{std::move(start), accepted};
  Curvature curvature;
  double caution = 1.0;
  while (std::ssize(descent.values) < evaluations && caution > 1e-4) {
    const Vector ascent = curvature.times(gradient);
    const double rise = dot(ascent, gradient);
    if (!(rise > 0.0)) break;
    double longest = 0.0;
    for (const double value : ascent) longest = std::max(longest, std::abs(value));
    const double step = caution * std::min(1.0, (curvature.empty() ? 0.3 : 1.0) / longest);

    Vector next = plus(descent.x, -step, ascent);
    const double value = slope(next, next_gradient);
    const bool better = value <= accepted.back() - 1e-4 * step * rise;
    caution = better ? 1.0 : 0.3 * caution;
    if (better) {
      curvature.add(plus(next, -1.0, descent.x), plus(next_gradient, -1.0, gradient));
      descent.x = std::move(next);
      gradient = next_gradient;
      accepted.push_back(value);
    }
    descent.values.push_back(accepted.back());
    if (accepted.size() > 3 && accepted.end()[-4] - accepted.back() < tolerance) break;
  }
  return descent;
}

}  // namespace skerry
