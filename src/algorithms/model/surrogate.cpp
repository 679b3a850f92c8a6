#include "algorithms/model/surrogate.hpp"

#include <algorithm>
#include <cmath>

#include "numerics/lbfgs.hpp"
#include "skerry/core/archive.hpp"

namespace skerry {
namespace {

constexpr double kJitter = 1e-13;  // for each point, as a share of the prior variance
constexpr double kFrameStep = 0.5;

// A normal prior between two soft walls, and the size of a natural step.
struct Prior {
  double mean, deviation, low, high, step;

  double cost(double x, double& slope) const {
    const double z = (x - mean) / deviation;
    const double beyond = x - std::clamp(x, low, high);
    slope += z / deviation + 20.0 * beyond;
    return 0.5 * z * z + 10.0 * beyond * beyond;
  }
};

std::array<Prior, 4> priors(const Tuning& tuning) {
  return {{{std::log(tuning.length_scale), tuning.length_spread, -2.0, 2.5, 0.5},
           {0.0, tuning.trend_spread, -9.0, 22.0, 1.5},
           {std::log(tuning.linear_weight), tuning.linear_spread, -8.0, 12.0, 1.5},
           {std::log(tuning.noise), tuning.noise_spread, -18.0, 2.0, 2.0}}};
}

void scale(Matrix& matrix, double factor) {
  for (Index i = 0; i < matrix.rows(); ++i) {
    for (double& value : matrix.row(i)) value *= factor;
  }
}

// The process's terms, for points that are divided by the length scale.
struct Variances {
  Trend trend;
  double noise;
  double jitter;  // for each unit of prior variance
  double total_noise;

  Variances(const std::array<double, 4>& logarithms, Index points) {
    const auto [length, weight, linear, own_noise] = logarithms;
    trend = {std::exp(weight + linear + 2.0 * length), std::exp(weight + 4.0 * length)};
    noise = std::exp(own_noise);
    jitter = kJitter * static_cast<double>(points);
    total_noise = noise + jitter * (1.0 + std::exp(weight) * (1.0 + std::exp(linear)));
  }
};

}  // namespace

double spread_of(const Matrix& points) {
  double squares = 0.0;
  for (Index i = 0; i < points.rows(); ++i) squares += dense::dot(points.row(i), points.row(i));
  return std::max(1e-100, std::sqrt(squares / static_cast<double>(points.columns())));
}

// Minus the log posterior of the hyperparameters and of a change to the frame T, which becomes
//   (I + S / 2)^2 T diag(exp(d)),
// where S is symmetric and traceless, and d stretches each variable by itself. Both are held near
// the change that would relax the frame a little, so that it cannot run away along a ridge.
class Surrogate::Evidence {
 public:
  Evidence(Surrogate& model, const Matrix& features)
      : model_(model),
        tuning_(*model.tuning_),
        feature_space_(*model.feature_space_),
        priors_(priors(tuning_)),
        features_(features),
        transposed_(Matrix::transpose_of(features)),
        spread_(spread_of(product(model.frame_.forward(), features))),
        relaxation_(model.frame_.logarithm(1.0)),
        variables_(count_variables()),
        axis_steps_(variables_) {
    scale(relaxation_, -tuning_.frame_relaxation);
    // In a frame that is stretched askew, a slight change to one variable moves points far.
    const Matrix& t = model.frame_.forward();
    for (Index e = 0; e < feature_space_.size(); ++e) {
      axis_steps_[feature_space_.coordinate_of(e)] +=
          dense::dot(t.row(e), t.row(e)) * dense::dot(features.row(e), features.row(e)) /
          (spread_ * spread_ * static_cast<double>(features.columns()));
    }
    for (double& step : axis_steps_) {
      step = kFrameStep / std::sqrt(std::max(1.0, step * static_cast<double>(variables_)));
    }
  }

  std::vector<double> start() const {
    const Index n = feature_space_.ordered();
    std::vector<double> x(kHyperparameters + variables_ + n * (n + 1) / 2);
    for (Index k = 0; k < kHyperparameters; ++k) {
      x[k] = model_.hyperparameters_[k] / priors_[k].step;
    }
    return x;
  }

  double operator()(std::span<const double> x, std::span<double> gradient) {
    std::ranges::fill(gradient, 0.0);
    const Hyperparameters theta = hyperparameters(x);
    const Variances variances(theta, features_.columns());
    const Matrix half = half_change(x);
    Matrix stretched = stretched_frame(x);
    scale(stretched, std::exp(-theta[kLength]) / spread_);
    const Matrix map = product(half, product(half, stretched));
    GaussianProcess& process = model_.process_;
    if (!process.solve(product(map, features_), model_.warp_.warped(), variances.total_noise,
                       variances.trend)) {
      return kNaN;
    }
    double cost = -process.log_evidence();
    const GaussianProcess::Gradient by = process.gradient();
    const Matrix by_map = product(by.points, transposed_);

    const double by_jitter = by.noise * variances.jitter * std::exp(theta[kTrend]);
    const double linear = by.trend.linear * variances.trend.linear;
    const double quadratic = by.trend.quadratic * variances.trend.quadratic;
    gradient[kLength] = 2.0 * linear + 4.0 * quadratic;
    gradient[kLinear] = linear + by_jitter * std::exp(theta[kLinear]);
    gradient[kTrend] = quadratic + by_jitter + gradient[kLinear];
    gradient[kNoise] = by.noise * variances.noise;
    for (Index e = 0; e < feature_space_.size(); ++e) {
      double by_column = 0.0;
      for (Index i = 0; i < feature_space_.size(); ++i) by_column += by_map(i, e) * map(i, e);
      const Index k = feature_space_.coordinate_of(e);
      gradient[kLength] -= by_column;
      gradient[kHyperparameters + k] += by_column * axis_steps_[k];
    }
    for (Index k = 0; k < kHyperparameters; ++k) {
      cost += priors_[k].cost(theta[k], gradient[k]);
      gradient[k] *= priors_[k].step;
    }
    const Matrix by_change = product_with_transpose(by_map, stretched);
    return cost + axis_penalty(x, gradient) +
           frame_penalty(half, product(by_change, half), product(half, by_change), gradient);
  }

  void adopt(std::span<const double> x) {
    const Matrix half = half_change(x);
    const Matrix map = product(half, product(half, stretched_frame(x)));
    model_.hyperparameters_ = hyperparameters(x);
    model_.frame_ = Frame(product(Matrix::transpose_of(map), map));
    model_.frame_.normalise();
  }

 private:
  Index count_variables() const {
    Index count = 0;
    for (Index e = 0; e < feature_space_.size(); ++e) {
      count = std::max(count, feature_space_.coordinate_of(e) + 1);
    }
    return count;
  }

  Hyperparameters hyperparameters(std::span<const double> x) const {
    Hyperparameters theta;
    for (Index k = 0; k < kHyperparameters; ++k) theta[k] = x[k] * priors_[k].step;
    return theta;
  }

  // T diag(exp(d))
  Matrix stretched_frame(std::span<const double> x) const {
    Matrix t = model_.frame_.forward();
    for (Index e = 0; e < t.columns(); ++e) {
      const Index k = feature_space_.coordinate_of(e);
      const double factor = std::exp(axis_steps_[k] * x[kHyperparameters + k]);
      for (Index i = 0; i < t.rows(); ++i) t(i, e) *= factor;
    }
    return t;
  }

  // I + S / 2. Words are kept out of S.
  Matrix half_change(std::span<const double> x) const {
    const Index n = feature_space_.ordered();
    Matrix half(feature_space_.size(), feature_space_.size());
    auto next = x.begin() + kHyperparameters + variables_;
    double trace = 0.0;
    for (Index i = 0; i < n; ++i) {
      for (Index j = i; j < n; ++j) half(i, j) = half(j, i) = 0.5 * kFrameStep * *next++;
      trace += half(i, i);
    }
    for (Index i = 0; i < half.rows(); ++i) {
      half(i, i) += i < n ? 1.0 - trace / static_cast<double>(n) : 1.0;
    }
    return half;
  }

  double axis_penalty(std::span<const double> x, std::span<double> gradient) const {
    std::vector<double> aims(variables_);
    for (Index e = feature_space_.ordered(); e < feature_space_.size(); ++e) {
      aims[feature_space_.coordinate_of(e)] = relaxation_(e, e);
    }
    double penalty = 0.0;
    for (Index k = 0; k < variables_; ++k) {
      const double excess = kFrameStep * x[kHyperparameters + k] - aims[k];
      penalty += tuning_.axis_stiffness * excess * excess;
      gradient[kHyperparameters + k] += 2.0 * tuning_.axis_stiffness * excess * kFrameStep;
    }
    return penalty;
  }

  // Also fills in the gradient by S, of which the evidence's part is (left + right) / 2.
  double frame_penalty(const Matrix& half, const Matrix& left, const Matrix& right,
                       std::span<double> gradient) const {
    const Index n = feature_space_.ordered();
    Matrix by(n, n);
    double penalty = 0.0;
    double trace = 0.0;
    for (Index i = 0; i < n; ++i) {
      for (Index j = 0; j < n; ++j) {
        const double excess = 2.0 * (half(i, j) - (i == j ? 1.0 : 0.0)) - relaxation_(i, j);
        penalty += tuning_.frame_stiffness * excess * excess;
        by(i, j) = 0.5 * (left(i, j) + right(i, j)) + 2.0 * tuning_.frame_stiffness * excess;
      }
      trace += by(i, i);
    }
    auto next = gradient.begin() + kHyperparameters + variables_;
    for (Index i = 0; i < n; ++i) {
      *next++ = kFrameStep * (by(i, i) - trace / static_cast<double>(n));
      for (Index j = i + 1; j < n; ++j) *next++ = kFrameStep * (by(i, j) + by(j, i));
    }
    return penalty;
  }

  Surrogate& model_;
  const Tuning& tuning_;
  const FeatureSpace& feature_space_;
  std::array<Prior, kHyperparameters> priors_;
  const Matrix& features_;
  Matrix transposed_;
  double spread_;
  Matrix relaxation_;
  Index variables_;
  std::vector<double> axis_steps_;
};

Surrogate::Surrogate(const Tuning& tuning, const FeatureSpace& feature_space)
    : tuning_(&tuning),
      feature_space_(&feature_space),
      frame_(feature_space.size()),
      process_(Kernel::kMatern52, 0, true) {
  std::ranges::transform(priors(tuning), hyperparameters_.begin(), &Prior::mean);
}

void Surrogate::fit(const Matrix& features, std::span<const double> values, Index evaluations,
                    bool labels) {
  if (features.columns() > capacity_) {
    capacity_ = ceil_div(features.columns(), 32) * 32;
    process_ = GaussianProcess(Kernel::kMatern52, capacity_, true);
  }
  std::vector<OutputWarp> family = OutputWarp::family_for(values, labels);
  warp_ = family[0];
  solve(features);
  choose_warp(std::move(family));
  if (evaluations > 1) {
    Evidence evidence(*this, features);
    evidence.adopt(
        descend(std::ref(evidence), evidence.start(), evaluations, tuning_->fit_tolerance).x);
  }
  solve(features);
}

void Surrogate::solve(const Matrix& features) {
  map_ = frame_.forward();
  scale(map_, std::exp(-hyperparameters_[kLength]) / spread_of(product(map_, features)));
  const Matrix z = product(map_, features);
  const Variances variances(hyperparameters_, features.columns());
  double noise = variances.total_noise;
  while (!process_.solve(z, warp_.warped(), noise, variances.trend) && noise < 1e100) noise *= 30.0;
}

// The one under which the values as given are likeliest.
void Surrogate::choose_warp(std::vector<OutputWarp> family) {
  const Index n = std::ssize(warp_.warped());
  Matrix values(n, std::ssize(family));
  for (Index k = 0; k < values.columns(); ++k) {
    for (Index i = 0; i < n; ++i) values(i, k) = family[k].warped()[i];
  }
  std::vector<double> costs = process_.misfits(values);
  for (Index k = 0; k < values.columns(); ++k) {
    costs[k] = 0.5 * static_cast<double>(n) * std::log(costs[k]) - family[k].log_jacobian();
  }
  warp_ = std::move(family[std::ranges::min_element(costs) - costs.begin()]);
}

double Surrogate::mean_at(std::span<const double> features, std::span<double> gradient) const {
  const Index n = map_.rows();
  Matrix rows(3, n);
  // The map is symmetric.
  dense::multiply(rows.all().band(0, 1), dense::Into::kSet, dense::Left::row(features), map_);
  const double mean = process_.mean_at(rows.row(0), rows.row(1));
  dense::multiply(rows.all().band(2, 1), dense::Into::kSet, dense::Left::row(rows.row(1)), map_);
  std::ranges::copy(rows.row(2), gradient.begin());
  return mean;
}

Posterior Surrogate::predict(const Matrix& features, Index most_observed) const {
  return {process_, product(map_, features), most_observed};
}

double Surrogate::noise_share() const {
  return process_.training_squares() / static_cast<double>(warp_.warped().size());
}

void Surrogate::fields(Archive& archive) {
  archive("frame", frame_);
  archive("hyperparameters", hyperparameters_);
}

}  // namespace skerry
