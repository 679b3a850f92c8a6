#include "algorithms/model/trust_region.hpp"

#include <algorithm>
#include <cmath>

#include "algorithms/parts/linearisation.hpp"

namespace skerry {
namespace {

constexpr double kBall = 0.5;  // the radius, in the subproblem's coordinates
constexpr double kShortestStep = 1e-7;
constexpr double kSlack = 1e-6;  // leaves room between an equality's two faces; a repair follows
constexpr Index kMostBacktracks = 8;

}  // namespace

// In coordinates v whose ball is the trust region. The faces of the box and the rules are linear
// constraints there: clipping would throw a point far off in a stretched frame.
class TrustRegion::Subproblem {
 public:
  Subproblem(const TrustRegion& region, ConstRow start, double radius,
             std::span<const double> margins)
      : region_(region),
        margins_(margins),
        n_(std::ssize(region.features_)),
        scale_(radius / kBall),
        origin_(
            region.model_.feature_space().features(region.box_, region.centre_, start).values()),
        offsets_(origin_),
        by_feature_(origin_.size()),
        steps_(n_, n_),
        rows_(n_, 2) {
    for (Index i = 0; i < n_; ++i) {
      for (Index j = 0; j < n_; ++j) steps_[i](j) = scale_ * region.steps_(i, j);
      const Index k = region.model_.feature_space().coordinate_of(region.features_[i]);
      const Box& box = region.box_;
      const double reach = std::sqrt(dot(steps_[i], steps_[i]));
      for (const double sign : {1.0, -1.0}) {
        const double bound = sign > 0.0 ? box.upper()(k) : box.lower()(k);
        const double room = sign * (bound - start(k)) * box.inverse_width()(k);
        if (room < kBall * reach) add_face(steps_[i], sign / reach, room / reach);
      }
    }
    if (region.rules_ != nullptr) add_rules(start);
  }

  void solve(Row x) {
    Point v(n_);
    const bool feasible = margins_.empty() || descend(*v, Goal::kViolation) < 1e-10;
    if (feasible) descend(*v, Goal::kValue);
    const double shrink = std::min(1.0, kBall / std::sqrt(dot(*v, *v)));
    if (!std::isfinite(dot(*v, *v))) return;
    const Box& box = region_.box_;
    for (Index i = 0; i < n_; ++i) {
      const Index k = region_.model_.feature_space().coordinate_of(region_.features_[i]);
      const double step = shrink * dot(steps_[i], *v) * box.width()(k);
      x(k) = std::clamp(x(k) + step, box.lower()(k), box.upper()(k));
      // The program keeps a hair inside its constraints.
      for (const double bound : {box.lower()(k), box.upper()(k)}) {
        if (std::abs(x(k) - bound) < 1e-7 * std::abs(step)) x(k) = bound;
      }
    }
  }

 private:
  enum class Goal { kViolation, kValue };

  struct Face {
    Point normal;
    double room;
  };

  void add_face(ConstRow direction, double factor, double room) {
    scale(*faces_.emplace_back(Face{Point(direction.coordinates()), room}).normal, factor);
  }

  void add_rules(ConstRow start) {
    const Row direction = rows_[1];
    for (const auto& [normal, room] : region_.rules_->tangents_at(start)) {
      set_zero(direction);
      for (Index i = 0; i < n_; ++i) {
        const Index k = region_.model_.feature_space().coordinate_of(region_.features_[i]);
        add_multiple(direction, (*normal)(k)*region_.box_.width()(k), steps_[i]);
      }
      const double reach = std::sqrt(dot(direction, direction));
      if (reach > 0.0 && room < kBall * reach) {
        add_face(direction, 1.0 / reach, room / reach + kSlack);
      }
    }
  }

  double predict(const Surrogate& model, Row slope) {
    const double mean = model.mean_at(offsets_, by_feature_);
    set_zero(slope);
    for (Index i = 0; i < n_; ++i) {
      add_multiple(slope, by_feature_[region_.features_[i]], steps_[i]);
    }
    return mean;
  }

  // The goal, the ball, the faces, and then the models' constraints unless they are the goal.
  void evaluate(ConstRow v, Goal goal, Linearisation& at) {
    for (Index i = 0; i < n_; ++i) {
      const Index e = region_.features_[i];
      offsets_[e] = origin_[e] + dot(steps_[i], v);
    }
    set_zero(at.slopes[0]);
    at.outputs[0] = goal == Goal::kValue ? predict(region_.model_.objective(), at.slopes[0]) : 0.0;
    at.outputs[1] = 0.5 * (dot(v, v) - kBall * kBall);
    at.slopes[1].copy(v);
    Index row = 2;
    for (const Face& face : faces_) {
      at.slopes[row].copy(*face.normal);
      at.outputs[row] = dot(at.slopes[row], v) - face.room;
      ++row;
    }
    for (std::size_t s = 0; s < margins_.size(); ++s) {
      const LocalModel::Side& side = region_.model_.sides()[s];
      const Row slope = goal == Goal::kValue ? at.slopes[row] : rows_[0];
      const double excess = side.sign * (predict(*side.model, slope) - side.limit) + margins_[s];
      scale(slope, side.sign);
      if (goal == Goal::kValue) {
        at.outputs[row++] = excess;
      } else if (excess > 0.0) {
        at.outputs[0] += 0.5 * excess * excess;
        add_multiple(at.slopes[0], excess, slope);
      }
    }
  }

  // Sequential quadratic programming. Returns the goal's last value.
  double descend(Row v, Goal goal) {
    const Index sides = goal == Goal::kValue ? std::ssize(margins_) : 0;
    Linearisation at(n_, 1 + std::ssize(faces_) + sides);
    const Box cube(std::vector(n_, -kBall), std::vector(n_, kBall));
    Points rows(n_, 4);
    const auto [step, next, slope, change] = std::array{rows[0], rows[1], rows[2], rows[3]};
    evaluate(v, goal, at);
    double value = at.outputs[0];
    const double steepness = std::sqrt(dot(at.slopes[0], at.slopes[0]));
    if (!(steepness > 0.0)) return value;
    InverseHessian h(n_);
    h.reset(kBall / steepness);
    for (Index iteration = 0; iteration < 20 + 4 * n_; ++iteration) {
      const double fall = at.find_step(cube, v, h, step);
      if (!(fall < 0.0) || largest_magnitude(step) < kShortestStep) break;
      at.lagrangian_slope(slope);
      const double merit = at.merit(at.outputs);
      double t = 1.0;
      for (Index tries = 0;; ++tries) {
        if (tries == kMostBacktracks) return value;
        next.assign([&, step = step](Index j) { return v[j] + t * step[j]; });
        // The ball curves away from every step along it.
        const double length = std::sqrt(dot(next, next));
        if (length > kBall) scale(next, kBall / length);
        evaluate(next, goal, at);
        const double rise = at.merit(at.outputs) - merit;
        if (rise < 1e-4 * t * fall) break;
        t *= std::clamp(-0.5 * t * fall / (rise - t * fall), 0.02, 0.5);
      }
      step.assign([&, next = next](Index j) { return next[j] - v[j]; });
      v.copy(next);
      value = at.outputs[0];
      if (goal == Goal::kViolation && value < 1e-12) break;
      at.lagrangian_slope(change);
      add_multiple(change, -1.0, slope);
      h.update(step, change);
    }
    return value;
  }

  const TrustRegion& region_;
  std::span<const double> margins_;
  Index n_;
  double scale_;
  std::vector<double> origin_;  // the start's features
  std::vector<double> offsets_;
  std::vector<double> by_feature_;
  Points steps_;
  std::vector<Face> faces_;
  Points rows_;
};

TrustRegion::TrustRegion(const LocalModel& model, const Box& box, const Rules* rules,
                         ConstRow centre, std::vector<Index> features)
    : model_(model), box_(box), rules_(rules), centre_(centre), features_(std::move(features)) {
  if (std::ssize(features_) == model.feature_space().size()) {
    steps_ = model.frame().inverse();
  } else if (!empty()) {
    const Matrix columns = model.frame().forward().pick_columns(features_);
    steps_ = Frame(product(Matrix::transpose_of(columns), columns)).inverse();
  }
}

void TrustRegion::minimize(Row x, double radius, std::span<const double> margins) const {
  if (!empty()) Subproblem(*this, x, radius, margins).solve(x);
}

void TrustRegion::perturb(Random& random, Row x, double length) const {
  if (empty()) return;
  const Index n = std::ssize(features_);
  Point z(n);
  random.fill_normal(*z);
  const double deviation = length / std::sqrt(static_cast<double>(n));
  for (Index i = 0; i < n; ++i) {
    const Index k = model_.feature_space().coordinate_of(features_[i]);
    const double step = deviation * dot(ConstRow(steps_.row(i).data(), n), *z) * box_.width()(k);
    x(k) = std::clamp(x(k) + step, box_.lower()(k), box_.upper()(k));
  }
}

}  // namespace skerry
