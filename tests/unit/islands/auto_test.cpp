#include <gtest/gtest.h>
#include <set>

#include "problems/bbob.hpp"
#include "skerry/core/errors.hpp"
#include "support/hard_problems.hpp"
#include "support/plans.hpp"

namespace skerry::testing {
namespace {

// The mean evaluations to an error of 1e-8, a run that fails counting as its whole budget.
double mean_cost(const std::string& recipe, Index function, Index budget = 100'000) {
  constexpr Index kInstances = 5;
  Index total = 0;
  for (Index instance = 1; instance <= kInstances; ++instance) {
    const Problem problem = bbob_problem(function, 10, instance);
    Limits limits = evaluations(budget);
    limits.target = problem.optimum.value_or(kNaN) + 1e-8;
    total += solve(recipe, problem, limits, instance).evaluations;
  }
  return static_cast<double>(total) / kInstances;
}

// The figures are those of independent programs for the same methods.
TEST(StrongSolvers, CostWhatOtherProgramsDo) {
  EXPECT_NEAR(mean_cost("lshade", 1) / 25'500, 1.0, 0.15);
  EXPECT_NEAR(mean_cost("lshade", 10) / 42'300, 1.0, 0.15);
  EXPECT_NEAR(mean_cost("lsrtde", 1) / 13'900, 1.0, 0.15);
  EXPECT_NEAR(mean_cost("lsrtde", 10) / 20'600, 1.0, 0.15);
  EXPECT_NEAR(mean_cost("cmaes", 1) / 1'500, 1.0, 0.15);
  EXPECT_NEAR(mean_cost("cmaes", 10) / 6'100, 1.0, 0.3);
}

TEST(Cmaes, EveryFormSolvesAnEllipsoid) {
  EXPECT_LT(mean_cost("cmaes covariance=separable", 2), 3500);
  EXPECT_LT(mean_cost("cmaes restarts=bipop", 7), 20'000);
}

TEST(StrongSolvers, IgnoreTheScaleOfTheObjective) {
  for (const char* recipe : {"cmaes", "lshade", "lsrtde", "auto"}) {
    const auto point = [recipe](double factor) {
      const Function f = [factor](Coordinates x) { return factor * (1 + std::sqrt(valley(x))); };
      return solve(recipe, problem_of(Space::cube(4, -10, 10), f), evaluations(6000)).x;
    };
    EXPECT_EQ(point(1.0), point(0x1p-100)) << recipe;
  }
}

TEST(Auto, SolvesEachKindOfFunctionSoon) {
  EXPECT_LT(mean_cost("auto", 1), 100);
  EXPECT_LT(mean_cost("auto", 3), 10'000);
  EXPECT_LT(mean_cost("auto", 8), 3000);
  EXPECT_LT(mean_cost("auto", 13, 10'000), 8000);
  EXPECT_LT(mean_cost("auto", 17), 60'000);
  EXPECT_LT(mean_cost("auto", 21), 30'000);
}

TEST(Auto, SolvesProblemsUnlikeBbob) {
  std::vector problems = hard_problems();
  problems.pop_back();  // the cluster of atoms needs a larger budget
  for (const auto& [name, problem, target] : problems) {
    Limits limits = evaluations(100'000);
    limits.target = target;
    for (std::uint64_t seed = 1; seed <= 2; ++seed) {
      EXPECT_EQ(solve("auto", problem, limits, seed).stopped, "target") << name;
    }
  }
}

TEST(Auto, DescendsUnderConstraintsThatArePrintedToSixDigits) {
  const auto [name, exact, target] = welded_beam();
  const std::shared_ptr<Objective> beam = exact.open();
  Problem printed = exact;
  printed.open = [beam] {
    return point_by_point([beam](auto x, auto outputs) {
      const Index number = 0;
      beam->evaluate({*Point(x), outputs.data(), std::ssize(outputs), &number});
      for (double& y : outputs) y = parse_number(fmt::format("{:g}", y)).value_or(kNaN);
    });
  };
  for (std::uint64_t seed = 1; seed <= 5; ++seed) {
    const RunRecord record = solve("auto", printed, evaluations(300), seed);
    EXPECT_TRUE(record.feasible());
    EXPECT_LT(record.best, 1.001 * target);
  }
}

TEST(Auto, SpendsLittleOnProbesThatRoundingHides) {
  std::set<std::vector<double>> seen;
  const Function deck = [&seen](Coordinates x) {
    std::vector<double> read;
    for (const double coordinate : x) read.push_back(std::round(1e3 * coordinate) / 1e3);
    return valley(*seen.insert(read).first);
  };
  solve("auto", problem_of(Space::cube(12, -10, 10), deck), evaluations(300));
  EXPECT_GT(seen.size(), 260);
}

TEST(Auto, NeverTriesTheCentreOfTheBox) {
  const Function needle = [](Coordinates x) {
    return sphere_at(0)(x) < 1e-6 ? -1.0 : sphere_at(3)(x);
  };
  EXPECT_GE(solve("auto", problem_of(Space::cube(6, -5, 5), needle), evaluations(20'000)).best,
            0.0);
}

TEST(Auto, BeginsFromAStartingPoint) {
  const Function pit = [](Coordinates x) { return std::min(1.0, 100 * sphere_at(3)(x)); };
  Problem problem = problem_of(Space::cube(8, -50, 50), pit);
  problem.starts = Points(8, 0);
  problem.starts.push_back(std::vector(8, 3.02));
  EXPECT_LT(solve("auto", problem, evaluations(300)).best, 1e-8);
}

class BatchSizes final : public Executor {
 public:
  explicit BatchSizes(Objective& objective) : direct_(objective) {}

  Index evaluate(const Batch& batch, double deadline) override {
    sizes.push_back(batch.size());
    return direct_.evaluate(batch, deadline);
  }

  std::vector<Index> sizes;

 private:
  DirectExecutor direct_;
};

TEST(Auto, FillsBatchesToThePopulationAndKeepsInStep) {
  for (const Index dimension : {2, 10, 150}) {
    const RunPlan plan =
        plan_of(Recipe::of("auto", {}, 64), classic("rosenbrock", dimension), generations(300));
    const auto objective = plan.problem->open();
    BatchSizes executor(*objective);
    const News news(dimension);
    Island island(plan, 0, kUnlimited, executor, news);
    island.start();
    while (!island.finished()) island.step();

    EXPECT_GE(std::ranges::count(executor.sizes, 64), 290) << dimension;
    EXPECT_EQ(executor.sizes.size(), 301);
    EXPECT_GT(island.evaluator().evaluations(), 295 * 64);
  }
}

TEST(Auto, ResumesBitForBitWithConstraintsIntegersOrModels) {
  for (const Problem& problem : {pressure_vessel().problem, largest_error().problem}) {
    const RunPlan plan = plan_of(recipe_of("auto"), problem, evaluations(2500));
    EXPECT_TRUE(bits_of(resumed_after_every_epoch(plan)) == bits_of(run_alone(plan)));
  }
}

}  // namespace
}  // namespace skerry::testing
