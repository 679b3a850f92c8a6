#include <gtest/gtest.h>

#include "skerry/skerry.hpp"
#include "support/problems.hpp"

namespace skerry::testing {
namespace {

class LargestBatch final : public Objective {
 public:
  explicit LargestBatch(Index& largest) : largest_(largest) {}

  void evaluate(const Batch& batch) override {
    largest_ = std::max(largest_, batch.size());
    std::fill_n(batch.outputs, batch.size(), 1.0);
  }

 private:
  Index& largest_;
};

TEST(Library, ATimeLimitLeavesQuickBatchesWhole) {
  Index largest = 0;
  Problem problem;
  problem.space = Space::cube(2, 0, 1);
  problem.open = [&largest] { return std::make_unique<LargestBatch>(largest); };
  solve(problem, {Recipe::of("de"), {.evaluations = 4000, .seconds = 1e6}});
  EXPECT_EQ(largest, 40);
}

TEST(Library, ATimeLimitCutsASlowBatchShort) {
  const auto slow = [](Coordinates) {
    for (const double end = now() + 0.01; now() < end;) {
    }
    return 1.0;
  };
  const RunRecord record = minimize(slow, {0}, {1}, {Recipe::of("de"), {.seconds = 0.05}});
  EXPECT_EQ(record.stopped, "time-limit");
  EXPECT_LE(record.evaluations, 6);
}

TEST(Library, AnOptimizerIsAskedAndToldWithNoObjective) {
  Problem problem;
  problem.space = Space::cube(2, -5, 5);
  Optimizer search = make_optimizer(problem, {.limits = {.evaluations = 160}}, 8);
  while (!search.finished()) {
    for (const auto& [id, x] : search.ask(8)) search.tell(id, std::pow(x[0] - 1, 2) + x[1] * x[1]);
  }
  EXPECT_EQ(search.result().evaluations, 160);
  EXPECT_LT(search.result().best, 1e-6);
}

}  // namespace
}  // namespace skerry::testing
