#include <gtest/gtest.h>

#include <cmath>
#include <map>
#include <numeric>
#include <set>

#include "skerry/core/random.hpp"
#include "support/problems.hpp"

namespace skerry::testing {
namespace {

using std::numbers::pi;

// The formulas as plain loops; `quartic` without its noise.
double plain(const std::string& name, const std::vector<double>& z) {
  const auto n = static_cast<double>(z.size());
  std::map<std::string, double> f = {{"griewank", 1.0}};
  double product = 1.0;
  double running = 0.0;
  double cosines = 0.0;
  double ripple = 1.0;
  for (std::size_t i = 0; i < z.size(); ++i) {
    const double x = z[i];
    const auto number = static_cast<double>(i + 1);
    running += x;
    product *= std::abs(x);
    cosines += std::cos(2 * pi * x);
    ripple *= std::cos(x / std::sqrt(number));
    f["sphere"] += x * x;
    f["schwefel222"] += std::abs(x);
    f["schwefel12"] += running * running;
    f["schwefel221"] = std::max(f["schwefel221"], std::abs(x));
    if (i + 1 < z.size()) {
      f["rosenbrock"] += 100 * std::pow(z[i + 1] - x * x, 2) + (x - 1) * (x - 1);
    }
    f["step"] += std::pow(std::floor(x + 0.5), 2);
    f["quartic"] += number * std::pow(x, 4);
    f["schwefel226"] -= x * std::sin(std::sqrt(std::abs(x)));
  }
  f["schwefel222"] += product;
  f["rastrigin"] = f["sphere"] + 10 * (n - cosines);
  f["ackley"] =
      20 + std::exp(1.0) - 20 * std::exp(-0.2 * std::sqrt(f["sphere"] / n)) - std::exp(cosines / n);
  f["griewank"] += f["sphere"] / 4000 - ripple;
  return f[name];
}

std::vector<double> values_of(const Problem& problem, PointsView x, Index first_number = 0) {
  std::vector<double> values(x.size());
  std::vector<Index> numbers(x.size());
  std::iota(numbers.begin(), numbers.end(), first_number);
  problem.open()->evaluate({x, values.data(), 1, numbers.data()});
  return values;
}

Points sample(const Problem& problem, Index count) {
  Random random(2);
  Points x(problem.space.dimension(), count);
  problem.space.box().sample(random, x);
  return x;
}

TEST(Classic, MatchesThePlainFormulasCentredAndShifted) {
  for (const ClassicFunction& function : classic_functions()) {
    for (const Index dimension : {1, 2, 7, 8, 9, 17, 64}) {
      for (const Index instance : {0, 1, 3}) {
        const Problem problem = classic_problem(function, dimension, instance, instance > 0);
        const Points x = sample(problem, 5);
        const std::vector<double> values = values_of(problem, x);
        for (Index p = 0; p < x.size(); ++p) {
          std::vector<double> z(x[p].data(), x[p].data() + dimension);
          for (Index i = 0; problem.shifted && i < dimension; ++i) {
            const double turns =
                0.6180339887498949 * static_cast<double>(i + 1 + 1000 * (instance - 1));
            z[i] -= 0.8 * function.half_width * (2 * std::fmod(turns, 1.0) - 1);
          }
          const double expected = plain(function.name, z) + (function.noisy ? 0.5 : 0.0);
          ASSERT_NEAR(values[p], expected, function.noisy ? 0.5 : 1e-11 * (1 + std::abs(expected)))
              << function.name << " in " << dimension;
        }
      }
    }
  }
}

TEST(Classic, ReachesItsOptimumAtItsMinimizer) {
  for (const ClassicFunction& function : classic_functions()) {
    const Problem problem = classic_problem(function, 13, 2, true);
    const Point x(problem.minimizer);
    EXPECT_NEAR(values_of(problem, *x)[0], *problem.optimum, function.noisy ? 1.0 : 1e-11)
        << function.name;
  }
}

TEST(Classic, AValueIgnoresItsPlaceInTheBatch) {
  for (const ClassicFunction& function : classic_functions()) {
    const Problem problem = classic_problem(function, 37, 1, true);
    const Points x = sample(problem, 19);
    const std::vector<double> whole = values_of(problem, x);
    for (Index first = 0; first < 19; ++first) {
      for (const Index count : {Index{1}, 19 - first}) {
        const auto part = values_of(problem, PointsView(x).slice(first, count), first);
        ASSERT_TRUE(std::equal(part.begin(), part.end(), whole.begin() + first)) << function.name;
      }
    }
  }
}

TEST(Classic, NaNInGivesNaNOut) {
  for (const ClassicFunction& function : classic_functions()) {
    for (const Index dimension : {1, 2, 11}) {
      for (Index i = 0; i < dimension; ++i) {
        Point x(dimension);
        (*x)(i) = kNaN;
        EXPECT_TRUE(std::isnan(values_of(classic_problem(function, dimension, 1, false), *x)[0]))
            << function.name;
      }
    }
  }
}

TEST(Classic, NoTwoPointsShareTheirNoise) {
  const std::vector<double> noise = values_of(classic("quartic", 3, false), Points(3, 1000));
  EXPECT_EQ(std::set(noise.begin(), noise.end()).size(), 1000U);
  EXPECT_NEAR(std::reduce(noise.begin(), noise.end()), 500, 40);
}

}  // namespace
}  // namespace skerry::testing
