#include <gtest/gtest.h>

#include <cmath>
#include <map>
#include <numeric>

#include "support/plans.hpp"

namespace skerry::testing {
namespace {

using Routes = std::vector<std::array<Index, 3>>;  // from, slot, to

Routes routes(Migration migration, const std::vector<Index>& sizes,
              const std::vector<double>& values) {
  Scores scores;
  for (const double value : values) scores.push_back(std::isnan(value) ? Score{} : Score{0, value});
  MovePlanner planner(migration, sizes);
  Routes found;
  for (const Move& move : planner.plan(scores)) found.push_back({move.from, move.slot, move.to});
  return found;
}

TEST(Migration, ShuffleDealsRanksInRotation) {
  // In rank order the members are 1, 2, 3, 4, going to islands 0, 1, 0, 1.
  EXPECT_EQ(routes(Migration::kShuffle, {2, 2}, {2, 1, 4, 3}), (Routes{{0, 0, 1}, {1, 1, 0}}));
}

TEST(Migration, ShuffleSkipsFullIslandsAndBreaksTiesByPlace) {
  EXPECT_EQ(routes(Migration::kShuffle, {3, 1}, {5, 5, 5, 5}), (Routes{{0, 1, 1}, {1, 0, 0}}));
}

TEST(Migration, RingPassesTheBestOnButNeverAFailure) {
  EXPECT_EQ(routes(Migration::kRing, {1, 1, 1}, {7, kNaN, 9}), (Routes{{2, 0, 0}, {0, 0, 1}}));
}

TEST(Migration, FullOffersEachIslandTheBestOfTheOthers) {
  EXPECT_EQ(routes(Migration::kFull, {2, 2, 2}, {1, 8, 2, 3, 4, 9}),
            (Routes{{1, 0, 0}, {1, 1, 0}, {0, 0, 1}, {2, 0, 1}, {0, 0, 2}, {1, 0, 2}}));
}

TEST(Migration, TorusWrapsRoundTheSquarestGrid) {
  EXPECT_EQ(neighbours(Migration::kTorus, 0, 12), (std::vector<Index>{1, 3, 4, 8}));
  EXPECT_EQ(neighbours(Migration::kTorus, 0, 7), (std::vector<Index>{1, 6}));
  EXPECT_TRUE(neighbours(Migration::kTorus, 0, 1).empty());
}

TEST(Layout, SharesTheBudgetByTheCostOfAGeneration) {
  EXPECT_EQ(lay_out(recipe_of("etlbo"), 5).shares(1000), (std::vector<Index>{667, 333}));
}

TEST(Blocks, EveryItemHasOneHolder) {
  for (Index items = 1; items < 30; ++items) {
    for (Index holders = 1; holders < 35; ++holders) {
      const Blocks blocks{items, holders};
      for (Index item = 0; item < items; ++item) {
        ASSERT_GE(item, blocks.first(blocks.holder_of(item)));
        ASSERT_LT(item, blocks.first(blocks.holder_of(item) + 1));
      }
    }
  }
}

// Keeps each island's values, call by call.
struct Tap final : Executor {
  explicit Tap(Objective& given) : objective(given) {}

  Index evaluate(const Batch& batch, double /*deadline*/) override {
    objective.evaluate(batch);
    values.insert(values.end(), batch.outputs, batch.outputs + batch.size());
    return batch.size();
  }

  Objective& objective;
  std::vector<double> values;
};

TEST(Archipelago, NumbersImprovementsByGenerationIslandAndSlot) {
  Recipe recipe = recipe_of("etlbo");
  recipe.islands = 3;
  recipe.parts[0].population = 4;
  const RunPlan plan = plan_of(recipe, classic("sphere", 3), generations(24));
  const auto objective = plan.problem->open();
  std::vector<Tap> taps(3, Tap(*objective));
  Communicator alone;
  Archipelago islands(plan, alone, [&](Index k) -> Executor& { return taps[k]; });
  while (!islands.stopped()) islands.advance();

  std::map<Index, double> expected;
  std::array<Index, 3> read{};
  Index count = 0;
  for (Index generation = 0; generation <= 24; ++generation) {
    for (Index k = 0; k < 3; ++k) {
      for (Index slot = 0; slot < (generation > 0 && k != 1 ? 8 : 4); ++slot) {
        const double value = taps[k].values.at(read[k]++);
        ++count;
        if (expected.empty() || value < expected.rbegin()->second) expected[count] = value;
      }
    }
  }
  std::map<Index, double> found;
  for (const ImprovementRow& row : islands.record().improvements) found[row.evaluations] = row.best;
  EXPECT_EQ(found, expected);
}

TEST(Archipelago, KeepsABoundedTraceWithItsFirstAndLastRow) {
  Recipe recipe = recipe_of("tlbo");
  recipe.parts[0].population = 2;
  const auto trace = run_alone(plan_of(recipe, classic("sphere", 2), generations(100'003))).trace;
  EXPECT_LT(trace.size(), 200U);
  EXPECT_EQ(trace.front().generation, 0);
  EXPECT_EQ(trace.back().generation, 100'003);
  EXPECT_NEAR(trace.front().diversity, 0.2, 0.2);
}

TEST(Archipelago, TracesTheSpreadOfTheMembersInBoxWidths) {
  std::vector<std::vector<double>> columns(11);
  const Problem problem = problem_of(Space::cube(11, 1e6, 1e6 + 4), [&](Coordinates x) {
    for (std::size_t d = 0; d < x.size(); ++d) columns[d].push_back(x[d] - 1e6);
    return 0.0;
  });
  const double diversity = solve("de", problem, generations(0)).trace.at(0).diversity;

  double squares = 0.0;
  for (const auto& column : columns) {
    squares += sphere_at(std::reduce(column.begin(), column.end()) / 40)(column);
  }
  EXPECT_NEAR(diversity, std::sqrt(squares / (40 * 11)) / 4, 1e-14);
}

TEST(Archipelago, MigrationSpreadsTheBestPoint) {
  for (const Migration migration :
       {Migration::kNone, Migration::kRing, Migration::kTorus, Migration::kFull}) {
    Recipe recipe = recipe_of("tlbo");
    recipe.islands = 4;
    recipe.migration = migration;
    const RunRecord record =
        run_alone(plan_of(recipe, classic("rastrigin", 10), generations(1500)));
    Index at_best = 0;
    for (const TraceRow& row : record.trace) {
      at_best += row.generation == 1500 && row.best < record.best + 1e-6 ? 1 : 0;
    }
    EXPECT_EQ(at_best == 4, migration != Migration::kNone) << name_of(migration);
  }
}

}  // namespace
}  // namespace skerry::testing
