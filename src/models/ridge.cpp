#include <algorithm>
#include <cmath>
#include <tuple>

#include "data/statistics.hpp"
#include "models/families.hpp"
#include "models/lasso.hpp"
#include "models/layer.hpp"
#include "models/least_squares.hpp"
#include "numerics/dense.hpp"
#include "skerry/core/random.hpp"

namespace skerry {
namespace {

// Solves at the penalty with the least leave-one-out error: every second decade from 100 down to
// 1e-8, then ever closer around the best, to half a decade.
void solve_at_best_penalty(LeastSquares& system) {
  system.form_products();
  double best = 2.0;
  double best_error = kInfinity;
  const auto attempt = [&](double decade) {
    if (decade > 2.0 || decade < -9.0 || !system.solve(std::pow(10.0, decade))) return;
    const double error = root_mean_square(system.left_out_residuals());
    if (error < best_error) std::tie(best, best_error) = std::pair(decade, error);
  };
  for (int decade = 2; decade >= -8; decade -= 2) attempt(decade);
  for (const double step : {1.0, 0.5}) {
    for (const double decade : {best + step, best - step}) attempt(decade);
  }
  system.solve(std::pow(10.0, best));
}

struct RidgeFit {
  std::vector<double> beta;  // for each feature, then the constant
  std::vector<double> left_out_residuals;
};

// With more features than cases, the rows of U, where x'x = U'U, give the same fit for less.
RidgeFit fit_ridge(const Matrix& x, std::span<const double> y) {
  const Index cases = x.columns();
  Matrix u;
  if (x.rows() > cases) {
    u = Matrix(cases, cases);
    dense::multiply(u, dense::Into::kSet, dense::Left::transposed(x), x, dense::Shape::kUpper);
    // Centred features leave x'x singular.
    for (Index s = 0; s < cases; ++s) u(s, s) += 1e-10 * (u(s, s) + x.rows());
    if (!dense::factor(u)) u = {};
    for (Index s = 0; s < u.rows(); ++s) std::ranges::fill(u.row(s).first(s), 0.0);
  }
  const Matrix& features = u.rows() > 0 ? u : x;
  LeastSquares system(features.rows(), y, true);
  copy(features, system.features());
  solve_at_best_penalty(system);
  const std::span<const double> residuals = system.left_out_residuals();
  RidgeFit fit{system.beta(), {residuals.begin(), residuals.end()}};
  if (u.rows() == 0) return fit;

  Matrix by_case(std::span<const double>(fit.beta).first(cases));
  dense::substitute_back(u, by_case);
  Matrix beta(1, x.rows() + 1);
  dense::add_row_products(beta, by_case, x);
  beta(0, x.rows()) = fit.beta.back();
  fit.beta = beta.values();
  return fit;
}

void subtract_running_mean(std::span<double> values) {
  constexpr double kRate = 0.05;
  double level = 0.0;
  double count = 0.0;
  for (double& value : values) {
    level += std::max(kRate, 1.0 / ++count) * (value - level);
    value -= level;
  }
}

// For each standardised feature, then the constant.
std::vector<double> linear_weights(Slopes slopes, const Matrix& x, std::vector<double> y) {
  if (slopes == Slopes::kRidge) return fit_ridge(x, y).beta;
  std::vector<double> weights;
  if (slopes == Slopes::kLasso) {
    weights = lasso_weights(x, y);
  } else {
    Matrix fluctuations = x;
    for (Index j = 0; j < x.rows(); ++j) subtract_running_mean(fluctuations.row(j));
    subtract_running_mean(y);
    weights = fit_ridge(fluctuations, y).beta;
    weights.pop_back();
  }
  weights.push_back(0.0);  // both sides are centred
  return weights;
}

Matrix twice_the_range(const Matrix& x) {
  Matrix bounds(x.rows(), 2);
  for (Index j = 0; j < x.rows(); ++j) {
    const Scale range = Scale::of_range(x.row(j));
    bounds(j, 0) = range.centre - 2.0 * range.unit();
    bounds(j, 1) = range.centre + 2.0 * range.unit();
  }
  return bounds;
}

class Ridge final : public Learner {
 public:
  Ridge(const Design& design, Samples samples)
      : samples_(std::move(samples)),
        anchor_(design.anchor),
        slopes_(design.slopes),
        restrained_(design.restrained) {
    for (Index s = 0; anchor_ >= 0 && s < samples_.size(); ++s) {
      samples_.y[s] -= samples_.x(anchor_, s);
    }
  }

  std::vector<Term> train(std::span<const double> /*genes*/) override {
    const Matrix scales = scales_of(samples_.x, Scale::of_spread);
    const Scale target = Scale::of_spread(samples_.y);
    const Matrix x = scaled(samples_.x, scales);
    std::vector<Term> terms{
        Layer{{}, {}, linear_weights(slopes_, x, target(samples_.y))}.term(scales, target)};
    if (restrained_) terms[0].arrays.push_back({"bounds", twice_the_range(x)});
    if (anchor_ >= 0) terms.push_back(repeat_of(samples_.x, anchor_));
    return terms;
  }

 private:
  Samples samples_;
  Index anchor_;
  Slopes slopes_;
  bool restrained_;
};

// The leave-one-out errors of a ridge on the inputs and some random sigmoid nodes. The nodes take
// out the smooth misfit that would make any table sorted by an input look serial.
std::vector<double> quick_residuals(const Samples& samples) {
  const Index inputs = samples.inputs();
  const Index nodes = std::min<Index>(64, samples.size() / 4);
  Random random(0);
  std::vector<double> weights(nodes * (inputs + 1));
  for (double& weight : weights) weight = 2.0 * random.normal() / std::sqrt(inputs + 1.0);

  const Matrix x = scaled(samples.x, scales_of(samples.x, Scale::of_spread), 1);
  Matrix features(inputs + nodes, samples.size());
  copy(x.all().band(0, inputs), features);
  activate(weights.data(), inputs + 1, x, features.all().band(inputs, nodes));
  return fit_ridge(features, Scale::of_spread(samples.y)(samples.y)).left_out_residuals;
}

}  // namespace

std::unique_ptr<Learner> make_ridge(const Design& design, const Samples& samples,
                                    std::uint64_t /*seed*/) {
  return std::make_unique<Ridge>(design, samples);
}

bool neighbours_share_errors(const Samples& samples) {
  // A table sorted by its target has lost whatever order the cases came in.
  if (std::ranges::is_sorted(samples.y) || std::ranges::is_sorted(samples.y, std::greater())) {
    return false;
  }
  const Index count = std::min<Index>(samples.size(), 20'000);
  const std::vector<double> residuals = quick_residuals(samples.pick(indices(count)));
  return neighbour_correlation(residuals) > std::max(0.2, 2.5 / std::sqrt(count));
}

}  // namespace skerry
