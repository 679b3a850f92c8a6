#include "algorithms/model/surrogate.hpp"

#include <gtest/gtest.h>

#include <cmath>
#include <numeric>

#include "algorithms/model/acquisition.hpp"

namespace skerry {
namespace {

constexpr Trend kTrend{0.7, 0.4};
constexpr double kNoise = 1e-3;

Matrix random_points(Random& random, Index dimension, Index count) {
  Matrix z(dimension, count);
  for (Index i = 0; i < dimension; ++i) {
    for (double& value : z.row(i)) value = 2.0 * random.uniform() - 1.0;
  }
  return z;
}

std::vector<double> wavy_values(const Matrix& z) {
  std::vector<double> y(z.columns());
  for (Index j = 0; j < z.columns(); ++j) y[j] = std::sin(3 * z(0, j)) + z(1, j) * z(2, j);
  return y;
}

TEST(GaussianProcessWithTrend, HasTheGradientOfItsEvidence) {
  Random random(1);
  const Matrix z = random_points(random, 3, 61);
  const std::vector y = wavy_values(z);
  GaussianProcess process(Kernel::kMatern52, 64, true);
  const auto cost = [&](const Matrix& points, Trend trend) {
    EXPECT_TRUE(process.solve(points, y, kNoise, trend));
    return -process.log_evidence();
  };
  const double here = cost(z, kTrend);
  const GaussianProcess::Gradient by = process.gradient();

  constexpr double kStep = 1e-6;
  for (double Trend::*term : {&Trend::linear, &Trend::quadratic}) {
    Trend trend = kTrend;
    trend.*term += kStep;
    EXPECT_NEAR((cost(z, trend) - here) / kStep, by.trend.*term, 1e-3);
  }
  for (const Index j : {0, 30, 60}) {
    Matrix moved = z;
    moved(1, j) += kStep;
    EXPECT_NEAR((cost(moved, kTrend) - here) / kStep, by.points(1, j), 5e-3);
  }
}

TEST(Posterior, AgreesWithTheMeanAndItsSlope) {
  Random random(2);
  const Matrix z = random_points(random, 3, 45);
  GaussianProcess process(Kernel::kMatern52, 45, true);
  ASSERT_TRUE(process.solve(z, wavy_values(z), kNoise, kTrend));
  const std::vector at{0.1, -0.3, 0.5};
  const Posterior posterior(process,
                            Matrix(3, 2, std::vector{0.1, 0.1, -0.3, -0.3 + 1e-6, 0.5, 0.5}));

  std::vector<double> slope(3);
  EXPECT_NEAR(process.mean_at(at, slope), posterior.mean(0), 1e-10);
  EXPECT_NEAR(slope[1], (posterior.mean(1) - posterior.mean(0)) / 1e-6, 1e-4);
  EXPECT_NEAR(posterior.mean(0), std::sin(0.3) - 0.15, 3 * posterior.deviation(0));
}

TEST(Posterior, ObservingAPointIsLikeHavingEvaluatedIt) {
  Random random(3);
  const Matrix z = random_points(random, 3, 22);
  const std::vector<Index> last{19, 20, 21};
  std::vector<Index> known(21);
  std::iota(known.begin(), known.end(), 0);
  const auto relative_deviation = [&](Index count, Index observed) {
    const Matrix some = z.pick_columns(std::span(known).first(count));
    GaussianProcess process(Kernel::kMatern52, count, true);
    EXPECT_TRUE(process.solve(some, wavy_values(some), kNoise, kTrend));
    Posterior posterior(process, z.pick_columns(last), observed);
    for (Index j = 0; j < observed; ++j) posterior.observe(j);
    return posterior.deviation(2) / posterior.deviation(0);  // in which sigma cancels
  };
  EXPECT_NEAR(relative_deviation(19, 2) / relative_deviation(21, 0), 1.0, 1e-6);
}

TEST(LogExpectedImprovement, IsSmoothIntoTheTail) {
  EXPECT_NEAR(log_expected_improvement(0.0), -0.9189385332, 1e-9);  // 1 / sqrt(2 pi)
  EXPECT_NEAR(log_normal_probability(0.0), std::log(0.5), 1e-12);
  for (const auto f : {log_expected_improvement, log_normal_probability}) {
    EXPECT_NEAR(f(-12.0 + 1e-9), f(-12.0 - 1e-9), 1e-4);
    EXPECT_NEAR(f(-1e6) / -5e11, 1.0, 1e-9);
  }
}

TEST(OutputWarp, RisesEverywhereWhateverTheValues) {
  for (const std::vector<double>& values : {std::vector{1.0, 2.0, 4.0, 90.0},
                                            {-1e308, 0.0, 1.0, 1e308},
                                            {3e-310, 3e-310, 3e-310, 7e-310}}) {
    for (const OutputWarp& warp : OutputWarp::family_for(values, false)) {
      EXPECT_TRUE(std::ranges::is_sorted(warp.warped()));
      EXPECT_TRUE(std::isfinite(warp.log_jacobian()));
      EXPECT_EQ(warp(values[3]), warp.warped()[3]);
      EXPECT_LE(warp(values[0] - std::abs(values[0]) / 2), warp.warped()[0]);
    }
  }
}

TEST(Surrogate, LearnsTheDirectionInWhichAnOutputChanges) {
  Random random(4);
  const Matrix x = random_points(random, 4, 60);
  std::vector<double> y(60);
  for (Index j = 0; j < 60; ++j) y[j] = std::sin(2 * (x(0, j) + x(1, j)));
  const Tuning tuning;
  const FeatureSpace feature_space(Space::cube(4, 0, 1));
  Surrogate model(tuning, feature_space);
  for (Index fit = 0; fit < 8; ++fit) model.fit(x, y, 16, false);

  const Matrix g = model.frame().metric();
  const double along = g(0, 0) + g(1, 1) + 2 * g(0, 1);
  const double across = g(0, 0) + g(1, 1) - 2 * g(0, 1);
  EXPECT_GT(along, 30 * across);
  std::vector<double> slope(4);
  EXPECT_NEAR(model.mean_at(std::vector{0.5, -0.2, 0.9, 0.1}, slope), model.warp(std::sin(0.6)),
              0.01);
}

}  // namespace
}  // namespace skerry
