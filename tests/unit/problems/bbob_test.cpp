#include "problems/bbob.hpp"

#include <cmath>
#include <cstring>
#include <fstream>

#include "core/text.hpp"
#include "skerry/core/errors.hpp"
#include "skerry/core/random.hpp"
#include "support/shared.hpp"

namespace skerry::testing {
namespace {

std::vector<double> values_at(Objective& objective, PointsView x) {
  std::vector<double> values(x.size());
  const std::vector<Index> numbers(x.size());
  objective.evaluate({x, values.data(), 1, numbers.data()});
  return values;
}

double value_at(const Problem& problem, const std::vector<double>& x) {
  return values_at(*problem.open(), *Point(x))[0];
}

TEST(Bbob, MatchesCoco) {
  const auto path = shared_file("bbob-values.csv");
  SKIP_WITHOUT(path);
  std::ifstream file(path);
  std::string line;
  std::getline(file, line);
  Index rows = 0;
  for (; std::getline(file, line); ++rows) {
    const auto cells = split(line, ',');
    std::vector<double> x;
    for (const std::string& coordinate : split(cells[4], ' ')) x.push_back(std::stod(coordinate));
    const Problem problem = bbob_problem(std::stoi(cells[0]), std::ssize(x), std::stoi(cells[1]));
    const double expected = std::stod(cells[3]);
    EXPECT_NEAR(value_at(problem, x), expected, 1e-9 * std::max(1.0, std::abs(expected))) << line;
  }
  EXPECT_EQ(rows, 2520);
}

TEST(Bbob, FirstInstanceOfTheSphere) {
  const Problem problem = bbob_problem(1, 3, 1);
  EXPECT_EQ(problem.name, "bbob:1");
  EXPECT_EQ(problem.optimum, 79.48);
  EXPECT_NEAR(value_at(problem, {0.2528, -1.1568, 1.276}), 83.48, 1e-12);
}

TEST(Bbob, RefusesWhatIsOutOfRange) {
  EXPECT_THROW(bbob_problem(0, 10, 1), InputError);
  EXPECT_THROW(bbob_problem(25, 10, 1), InputError);
  EXPECT_THROW(bbob_problem(1, 1, 1), InputError);
  EXPECT_THROW(bbob_problem(10, kMaxRotatedDimension + 1, 1), InputError);
  EXPECT_THROW(bbob_problem(1, 10, 0), InputError);
  EXPECT_THROW(bbob_problem(1, 10, kMaxBbobInstance + 1), InputError);
}

TEST(Bbob, UnrotatedFunctionsTakeLargeDimensions) {
  const Problem problem = bbob_problem(8, 10'001, 3);
  EXPECT_EQ(value_at(problem, problem.minimizer), problem.optimum);
}

class EachBbob : public ::testing::TestWithParam<Index> {};

TEST_P(EachBbob, ReachesItsOptimumAtItsMinimizer) {
  for (const Index dimension : {2, 7, 81}) {
    for (const Index instance : {Index{3}, kMaxBbobInstance}) {
      const Problem problem = bbob_problem(GetParam(), dimension, instance);
      EXPECT_NEAR(value_at(problem, problem.minimizer), problem.optimum.value_or(kNaN), 1e-11);
    }
  }
}

TEST_P(EachBbob, AValueIgnoresTheRestOfItsBatch) {
  Random random(1);
  for (const Index dimension : {2, 8, 9, 37}) {
    const Problem problem = bbob_problem(GetParam(), dimension, 2);
    const auto objective = problem.open();
    Points x(dimension, 43);
    problem.space.box().sample(random, x);
    x[5](0) = 1e7;
    const std::vector<double> together = values_at(*objective, x);
    for (const Index size : {1, 3, 8, 19}) {
      for (Index first = 0; first + size <= x.size(); ++first) {
        const auto part = values_at(*objective, PointsView(x).slice(first, size));
        ASSERT_EQ(std::memcmp(part.data(), &together[first], size * sizeof(double)), 0);
      }
    }
  }
}

TEST_P(EachBbob, IsNaNWhereACoordinateIs) {
  const Problem problem = bbob_problem(GetParam(), 2, 1);
  EXPECT_TRUE(std::isnan(value_at(problem, {kNaN, 0.0})));
  EXPECT_TRUE(std::isnan(value_at(problem, {0.0, kNaN})));
}

INSTANTIATE_TEST_SUITE_P(Functions, EachBbob, ::testing::Range<Index>(1, kBbobFunctions + 1));

}  // namespace
}  // namespace skerry::testing
