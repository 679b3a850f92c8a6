#include <cmath>

#include "algorithms/parts/cma.hpp"
#include "algorithms/parts/coordinate_search.hpp"
#include "algorithms/parts/modelled_cma.hpp"
#include "algorithms/parts/quadratic_model.hpp"
#include "algorithms/parts/quasi_newton.hpp"
#include "algorithms/parts/shade.hpp"
#include "support/hard_problems.hpp"
#include "support/rig.hpp"

namespace skerry::testing {
namespace {

Problem bowl(double centre) { return problem_of(Space::cube(1, -20, 20), sphere_at(centre)); }

// Draws of 1/2 make a Cauchy number 0, and a normal number -sqrt(2 ln 2) or 0.

TEST(Lshade, StepByHand) {
  Rig rig("lshade", bowl(0), 4);
  rig.start_at({1, 2, 4, 8});
  rig.fix_uniform_draws(0.5);

  rig.step();

  // F = 1/2 and p is the second best, at 2. The pairs (a, b) are (4, 8), (4, 8), (2, 8), (2, 4).
  EXPECT_EQ(rig.x(0), -0.5);  // 1 + (1 - 4) / 2
  EXPECT_EQ(rig.x(1), 0.0);   // 2 + (0 - 4) / 2
  EXPECT_EQ(rig.x(2), 0.0);   // 4 + (-2 - 6) / 2
  EXPECT_EQ(rig.x(3), 4.0);   // 8 + (-6 - 2) / 2
}

TEST(Lshade, ShrinksEvenlyToFourMembers) {
  Rig rig("lshade", bowl(0), 24);
  rig.algorithm->start(rig.search);
  for (Index t = 0; t <= 10; ++t) {
    rig.step(10);
    EXPECT_EQ(rig.population.size(), 24 - 2 * t);
  }
}

TEST(Shade, ShrinkingKeepsTheBestMembersWithTheirScores) {
  for (const Index size : {4, 150, 299}) {
    Rig rig("lshade", bowl(0), 300);
    rig.algorithm->start(rig.search);
    Scores best = rig.population.f;
    std::sort(best.begin(), best.end());
    best.resize(size);

    Shade(1, 300, {}).shrink(rig.search, size);

    EXPECT_TRUE(std::ranges::is_permutation(rig.population.f, best));
    for (Index i = 0; i < size; ++i) ASSERT_EQ(rig.population.f[i].value, rig.x(i) * rig.x(i));
  }
}

TEST(Lsrtde, StepByHand) {
  Rig rig("lsrtde", bowl(0), 4, {{"batches", "1"}});
  rig.start_at({8, 1, 4, 2});
  rig.fix_uniform_draws(0.5);

  rig.step();

  // Sorted, both populations are 1, 2, 4, 8. Every trial has i = 2 and p = 1; a has rank
  // floor(4 * 0.215) = 0, and b = 3. So it is 4 + F ((2 - 4) + (1 - 8)), and all four succeed.
  const double f = 0.4 + 0.25 * std::tanh(2.5) - 0.02 * std::sqrt(2 * std::log(2.0));
  EXPECT_EQ(rig.x(0), 1.0);
  for (Index i = 1; i < 4; ++i) EXPECT_NEAR(rig.x(i), 4 - 9 * f, 1e-12);
}

TEST(Cma, StepByHand) {
  Rig rig("cmaes", problem_of(Space::cube(1, 0, 1), sphere_at(0)), 4);
  Cma cma(1, false, 4, 4);
  cma.restart(rig.search.box, *Point(std::vector{0.5}), 0.05, 4);

  cma.advance(rig.search);

  std::vector<double> z;
  for (Index i = 0; i < 4; ++i) z.push_back((cma.trials().x[i](0) - 0.5) / 0.05);
  std::ranges::sort(z);
  // The weights are ln(2.5 / rank), the better two scaled to sum to 1.
  const double w1 = std::log(2.5) / std::log(2.5 * 1.25);
  const double w2 = 1 - w1;
  const double me = 1 / (w1 * w1 + w2 * w2);
  const double zw = w1 * z[0] + w2 * z[1];
  const double cs = (me + 2) / (me + 6);
  const double ps = std::sqrt(cs * (2 - cs) * me) * zw;
  const double chi = 1 - 1.0 / 4 + 1.0 / 21;
  EXPECT_NEAR(cma.sigma(), 0.05 * std::exp(cs / (1 + cs) * (std::abs(ps) / chi - 1)), 1e-12);

  // In one dimension a bad sample's rescaled square is 1, so the negative weights cancel out.
  const double cc = (4 + me) / (5 + 2 * me);
  const double c1 = 2 / (2.3 * 2.3 + me);
  const double cm = 2 * (me - 1.75 + 1 / me) / (9 + me);
  const double variance =
      1 - c1 - cm + c1 * cc * (2 - cc) * me * zw * zw + cm * (w1 * z[0] * z[0] + w2 * z[1] * z[1]);
  EXPECT_NEAR(cma.covariance().variances()(0), variance, 1e-12);

  Point offset(1);
  cma.standardise(rig.search.box, *Point(std::vector{0.5 + 0.05 * zw}), tile_of(*offset));
  EXPECT_NEAR((*offset)(0), 0.0, 1e-12);
}

TEST(Cma, KeepsTryingOtherWholeNumbers) {
  Rig rig("cmaes", problem_of(Space({whole(-9, 9), between(-9, 9)}), sphere_at(3)), 6);
  Cma cma(2, false, 6, 6);
  cma.restart_anywhere(rig.search, 0.2, 6);
  while (!cma.finished()) cma.advance(rig.search);

  const double cells = 19 * cma.sigma() * std::sqrt(cma.covariance().variances()(0));
  EXPECT_GE(cells, 0.2 - 1e-12);
  EXPECT_LT(rig.evaluator.best_score().value, 1e-20);
}

TEST(ModelledCma, ARunAbandonedInAGenerationLeavesNothingToTheNext) {
  Rig rig("auto", problem_of(Space::cube(3, -10, 10), sphere_at(5)), 1);
  ModelledCma search(Cma(3, false, 6, 40), 3, 1, 1e9);
  search.abandon_run().restart(rig.search.box, *Point(std::vector(3, 5.0)), 0.01, 40);
  for (Index round = 0; round < 5; ++round) search.advance(rig.search);
  ASSERT_FALSE(search.between_generations());

  search.abandon_run().restart(rig.search.box, *Point(std::vector(3, -5.0)), 0.001, 6);
  search.advance(rig.search);

  ASSERT_EQ(search.trials().size(), 1);
  EXPECT_NEAR(search.trials().x[0](0), -5.0, 0.2);
}

TEST(QuasiNewton, FirstStepByHand) {
  Rig rig("auto", bowl(3), 1);
  QuasiNewton search(rig.problem);
  search.restart(rig.search.box, *Point(std::vector{11.0}), 0.1, QuasiNewton::Integers::kHeld);
  for (Index round = 0; round < 3; ++round) search.advance(rig.search);
  EXPECT_NEAR(search.trials().x[0](0), 7.0, 1e-9);  // a tenth of the box downhill

  search.advance(rig.search);
  EXPECT_NEAR(search.trials().x[0](0), 3.0, 1e-5);  // the parabola's lowest point
}

TEST(QuasiNewton, TellsVariablesWithLittleEffectFromRounding) {
  const auto descend = [](const Function& f) {
    Rig rig("auto", problem_of(Space::cube(9, -10, 10), f), 1);
    QuasiNewton search(rig.problem);
    search.restart(rig.search.box, *Point(9), 0.1, QuasiNewton::Integers::kHeld);
    while (!search.finished()) search.advance(rig.search);
    return std::tuple(search.stopped_by_rounding(), rig.evaluator.best_score().value < 1e-8,
                      rig.evaluator.evaluations() == 1 + 9 + 1);
  };
  const std::tuple solved(false, true, false);
  EXPECT_EQ(descend([](Coordinates x) { return valley(x.first(3)); }), solved);
  EXPECT_EQ(descend([](Coordinates x) { return valley(x.first(3)) + 1e-11 * valley(x.last(5)); }),
            solved);
  EXPECT_EQ(descend([](Coordinates x) { return std::round(1e3 * valley(x)); }),
            std::tuple(true, false, true));
}

TEST(CoordinateSearch, SolvesASeparableFunctionWithManyOptima) {
  Rig rig("auto", classic("rastrigin", 10), 1);
  rig.algorithm->start(rig.search);
  CoordinateSearch search(10, 10'000);
  search.restart(rig.population.x[0]);
  while (rig.evaluator.evaluations() < 1500 && !search.finished()) search.advance(rig.search);
  EXPECT_TRUE(search.separable());
  EXPECT_LT(rig.evaluator.best_score().value, 1e-8);
}

TEST(CoordinateSearch, SoonGivesUpWhenVariablesInteract) {
  Rig rig("auto", problem_of(Space::cube(10, -9, 9), [](Coordinates x) { return valley(x); }), 1);
  CoordinateSearch search(10, 10'000);
  search.restart(*Point(10));
  while (!search.finished()) search.advance(rig.search);
  EXPECT_FALSE(search.separable());
  EXPECT_LT(rig.evaluator.evaluations(), 500);
}

TEST(QuadraticModel, FindsTheMinimumOfAQuadratic) {
  Random random(1);
  Points z(5, 42);
  random.fill_normal(z, z.size());
  std::vector<double> values(z.size());
  for (Index i = 0; i < z.size(); ++i) values[i] = 1e-25 * valley(z[i].coordinates(), 0.5);
  QuadraticModel model(5, z.size());
  Point minimum(5);

  ASSERT_TRUE(model.fit(z, values));
  ASSERT_TRUE(model.minimum(*minimum));

  for (const double coordinate : (*minimum).coordinates()) EXPECT_NEAR(coordinate, 0.5, 1e-8);
}

}  // namespace
}  // namespace skerry::testing
