// What every algorithm must do, in every form. A new catalogue entry inherits these tests.
#include <atomic>
#include <cmath>
#include <cstdlib>

#include "support/catalogue.hpp"

namespace {
std::atomic<long> allocations = 0;
}

// Counting at this level sees operator new, Eigen and aligned storage alike. The sanitizers bring
// allocators of their own.
#ifndef __SANITIZE_ADDRESS__
extern "C" {
void* __libc_malloc(std::size_t);
void* __libc_memalign(std::size_t, std::size_t);

void* malloc(std::size_t size) {
  ++allocations;
  return __libc_malloc(size);
}

int posix_memalign(void** memory, std::size_t alignment, std::size_t size) {
  ++allocations;
  *memory = __libc_memalign(alignment, size);
  return *memory == nullptr ? ENOMEM : 0;
}
}
#endif

namespace skerry::testing {
namespace {

class Conformance : public ::testing::TestWithParam<std::string> {
 protected:
  static Recipe on_islands(Index islands) {
    Recipe recipe = recipe_of(GetParam());
    recipe.islands = islands;
    return recipe;
  }
};

TEST_P(Conformance, SpendsItsBudgetExactly) {
  for (const Index budget : {1, 3, 79, 80, 81, 1003}) {
    Index calls = 0;
    const Problem counting = problem_of(Space::cube(5, -5, 5), [&calls](Coordinates x) {
      ++calls;
      return sphere_at(1)(x);
    });
    Recipe recipe = on_islands(4);
    recipe.parts[0].population = 20;

    const RunRecord record = run_alone(plan_of(recipe, counting, evaluations(budget)));

    EXPECT_EQ(calls, budget);
    EXPECT_EQ(record.evaluations, budget);
    EXPECT_EQ(record.stopped, "evaluations");
  }
}

TEST_P(Conformance, ProposesOnlyFinitePointsInTheBox) {
  const std::vector<Function> landscapes = {
      [](Coordinates x) { return -x[0]; },                        // the optimum is on a bound
      [](Coordinates) { return 7.0; },                            // nothing to choose by
      [](Coordinates x) { return x[0] > 1.5 ? 1e308 : -1e308; },  // differences overflow
      [](Coordinates x) { return x[0] > 1.1 ? kNaN : x[0]; },
      [](Coordinates x) { return x[0] > 1.5 ? kInfinity : -1e-310 * x[0]; }};
  for (const Index dimension : {1, 2, 9}) {
    for (const Function& f : landscapes) {
      Index outside = 0;
      const Problem problem = problem_of(Space::cube(dimension, 1, 2), [&](Coordinates x) {
        outside += std::ranges::count_if(x, [](double v) { return !(v >= 1 && v <= 2); });
        return f(x);
      });
      EXPECT_EQ(run_alone(plan_of(on_islands(2), problem, evaluations(3000))).evaluations, 3000);
      EXPECT_EQ(outside, 0) << "dimension " << dimension << ", landscape " << &f - &landscapes[0];
    }
  }
}

TEST_P(Conformance, RunsWithItsLeastPopulation) {
  Recipe recipe = on_islands(2);
  recipe.parts[0].population = lay_out(recipe, 3).roles[0].traits.least_population;
  const RunRecord record = run_alone(plan_of(recipe, classic("sphere", 3), evaluations(2000)));
  EXPECT_EQ(record.evaluations, 2000);
  EXPECT_EQ(record.failed, 0);
}

TEST_P(Conformance, ReportsTheBestPointThatItEvaluated) {
  double least = kInfinity;
  Index failures = 0;
  const Problem problem = problem_of(Space::cube(5, -5, 5), [&](Coordinates x) {
    failures += x[0] > 0 ? 1 : 0;
    if (x[0] > 0) return kNaN;
    least = std::min(least, sphere_at(-1)(x));
    return sphere_at(-1)(x);
  });

  const RunRecord record = solve(GetParam(), problem, evaluations(3000));

  EXPECT_EQ(record.best, least);
  EXPECT_EQ(sphere_at(-1)(record.x), least);
  EXPECT_EQ(record.improvements.back().best, least);
  EXPECT_EQ(record.failed, failures);
}

TEST_P(Conformance, GivesUpWhenEverythingFails) {
  const Problem problem = problem_of(Space::cube(3, 0, 1), [](Coordinates) { return kNaN; });
  const RunRecord record = solve(GetParam(), problem, evaluations(1'000'000));
  EXPECT_EQ(record.stopped, "failures");
  EXPECT_GE(record.failed, 1000);
  EXPECT_LT(record.failed, 3000);
  EXPECT_TRUE(record.x.empty());
  EXPECT_TRUE(std::isnan(record.best));
}

TEST_P(Conformance, ItsPopulationHoldsTrueScores) {
  const RunPlan plan = plan_of(recipe_of(GetParam()),
                               problem_of(Space::cube(4, -5, 5), sphere_at(1)), evaluations(9999));
  const auto objective = plan.problem->open();
  DirectExecutor executor(*objective);
  const News news(4);
  Island island(plan, 0, 9999, executor, news);
  island.start();
  for (Index t = 0; t < 20; ++t) {
    island.step();
    const Population& members = island.population();
    for (Index i = 0; i < members.size(); ++i) {
      if (members.f[i].failed()) continue;
      ASSERT_EQ(members.f[i].value, sphere_at(1)(members.x[i].coordinates()));
    }
  }
}

TEST_P(Conformance, TakesInAMigrant) {
  // A needle that no search finds by itself: only the migrant can lead the island there.
  const Function needle = [](Coordinates x) {
    const double distance = sphere_at(3.3)(x);
    return distance < 1e-6 ? distance - 100.0 : sphere_at(-1)(x);
  };
  const RunPlan plan =
      plan_of(recipe_of(GetParam()), problem_of(Space::cube(4, -5, 5), needle), evaluations(9999));
  const auto objective = plan.problem->open();
  DirectExecutor executor(*objective);
  const News news(4);
  Island visited(plan, 0, 9999, executor, news);
  Island unvisited(plan, 0, 9999, executor, news);
  visited.start();
  unvisited.start();

  const Point migrant(std::vector(4, 3.3));
  visited.algorithm().take_migrant(visited.search(), *migrant, {0.0, -100.0});
  for (Index t = 0; t < 3; ++t) {
    visited.step();
    unvisited.step();
  }

  EXPECT_NE(to_bytes(visited.population()), to_bytes(unvisited.population()));
}

TEST_P(Conformance, ContinuesFromSavedStateBitForBit) {
  const RunPlan plan = plan_of(on_islands(3), classic("rastrigin", 5), evaluations(20'000));
  auto stepped = std::make_unique<SteppedRun>(plan);
  for (stepped->islands.advance(); !stepped->islands.stopped(); stepped->islands.advance()) {
    auto resumed = std::make_unique<SteppedRun>(plan);
    for (Index k = 0; k < 3; ++k) resumed->islands.load(k, stepped->islands.save(k));
    stepped = std::move(resumed);
  }
  EXPECT_TRUE(bits_of(stepped->islands.record()) == bits_of(run_alone(plan)));
}

TEST_P(Conformance, DependsOnItsSeedAlone) {
  const auto run = [](std::uint64_t seed) {
    return solve(GetParam(), classic("quartic", 7), evaluations(2000), seed);
  };
  EXPECT_TRUE(bits_of(run(5)) == bits_of(run(5)));
  EXPECT_NE(run(5).best, run(6).best);
}

TEST_P(Conformance, AllocatesNothingInAGeneration) {
#ifdef __SANITIZE_ADDRESS__
  GTEST_SKIP() << "allocations are not counted under the sanitizers";
#endif
  const long at_first = allocations;
  SteppedRun stepped(plan_of(on_islands(2), classic("rastrigin", 12), generations(60)));
  stepped.islands.advance();
  const long before = allocations;
  ASSERT_GT(before, at_first);

  while (!stepped.islands.stopped()) stepped.islands.advance();

  EXPECT_EQ(allocations, before);
}

INSTANTIATE_TEST_SUITE_P(Catalogue, Conformance, ::testing::ValuesIn(all_recipes()), recipe_name);

}  // namespace
}  // namespace skerry::testing
