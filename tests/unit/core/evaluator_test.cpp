#include "skerry/core/evaluator.hpp"

#include <gtest/gtest.h>

#include <cmath>

#include "support/problems.hpp"

namespace skerry::testing {
namespace {

// Evaluates one-dimensional points.
struct Bench {
  Bench(Problem given, Index budget)
      : problem(std::move(given)),
        objective(problem.open()),
        executor(*objective),
        evaluator(problem, executor, 0, budget) {}

  Scores operator()(const std::vector<double>& values) {
    Points x(1, 0);
    for (const double& value : values) x.push_back({&value, 1});
    Scores f(values.size());
    evaluator.evaluate(x, f);
    return f;
  }

  Problem problem;
  std::unique_ptr<Objective> objective;
  DirectExecutor executor;
  Evaluator evaluator;
};

TEST(Evaluator, StopsInTheMiddleOfABatch) {
  Bench bench(problem_of(Space::cube(1, -9, 9), sphere_at(0)), 3);
  EXPECT_EQ(bench({3, 4}), (Scores{{0, 9}, {0, 16}}));
  EXPECT_EQ(bench({2, 0}), (Scores{{0, 4}, {}}));

  EXPECT_TRUE(bench.evaluator.spent());
  EXPECT_EQ(bench.evaluator.failures(), 0);
  EXPECT_EQ(bench.evaluator.best_point()(0), 2);
  ASSERT_EQ(bench.evaluator.improvements().size(), 2U);
  EXPECT_EQ(bench.evaluator.improvements()[1].evaluations, 3);
}

TEST(Evaluator, CountsEveryValueThatIsNotFiniteAsAFailure) {
  Bench bench(problem_of(Space::cube(1, -9, 9), [](Coordinates x) { return std::log(x[0]); }), 9);
  EXPECT_EQ(bench({-1, 0, 1}), (Scores{{}, {}, {0, 0}}));
  EXPECT_EQ(bench.evaluator.failures(), 2);
}

TEST(Evaluator, AddsUpViolationsInTheUsersSense) {
  Problem problem = constrained_problem(Space::cube(1, -9, 9), 1, [](Coordinates x, double* out) {
    out[0] = x[0];
    out[1] = x[0] - 2;
    out[2] = x[0] - 1;
  });
  problem.equalities = 1;
  problem.tolerance = 0.5;
  problem.maximize = true;
  Bench bench(problem, 9);

  EXPECT_EQ(bench({4, 1.25, -1}), (Scores{{2 + 2.5, -4}, {0, -1.25}, {1.5, 1}}));
  EXPECT_EQ(bench.evaluator.best_constraints(), (std::vector{-0.75, 0.25}));
}

TEST(History, StaysSmallYetTimesEveryTargetClosely) {
  std::vector<Improvement> history;
  for (Index n = 1; n <= 1'000'000; ++n) append_thinned(history, {n, {0, -static_cast<double>(n)}});
  EXPECT_LT(history.size(), 256U * 13);
  EXPECT_EQ(history.back().evaluations, 1'000'000);
  for (std::size_t i = 1; i < history.size(); ++i) {
    ASSERT_LE(history[i].evaluations - history[i - 1].evaluations,
              1 + history[i].evaluations / 250);
  }
}

}  // namespace
}  // namespace skerry::testing
