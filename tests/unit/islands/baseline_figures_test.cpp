// The salps, moths, genetic algorithms and baselines against an independent prototype's figures:
// 30 variables, a population of 40, 1000 generations, medians over 15 seeds.
#include <gtest/gtest.h>

#include "support/plans.hpp"

namespace skerry::testing {
namespace {

// The figure must lie near our middle nine runs. Our median alone would not do: where half the runs
// find the central basin, it jumps by orders of magnitude from seed to seed.
void expect_figure(const std::string& recipe, const Problem& problem, double figure) {
  SCOPED_TRACE(recipe + " on " + problem.name + (problem.shifted ? ", shifted" : ", centred"));
  const std::vector<double> best = sorted_bests(recipe, problem, generations(1000), 15);
  const double factor = figure < 1e-3 ? 10.0 : 2.0;
  const double rounding = problem.name == "ackley" ? 5e-16 : 0.0;
  EXPECT_LE(best[3] / factor, figure);
  EXPECT_GE(best[11] * factor + rounding, figure);
}

struct Figures {
  std::string recipe;
  bool shift;
  std::array<double, 4> medians;
};

TEST(PrototypeFigures, SphereRastriginAckleyAndGriewank) {
  const std::array functions = {"sphere", "rastrigin", "ackley", "griewank"};
  const std::vector<Figures> table = {{"assa form=paper", false, {7e-34, 2e-36, 4e-16, 0}},
                                      {"assa form=paper", true, {1e-8, 130, 2.0, 0.01}},
                                      {"assa", false, {9e-9, 24, 2.9, 0.01}},
                                      {"assa", true, {9e-9, 130, 2.1, 0.007}},
                                      {"omfo form=paper", false, {0, 0, 4e-16, 0}},
                                      {"omfo form=paper", true, {2.9e4, 310, 19, 270}},
                                      {"omfo", false, {9e-7, 74, 1e-3, 0.007}},
                                      {"omfo", true, {2e-6, 73, 1.2, 0.01}},
                                      {"abc form=paper", true, {4e-9, 0.1, 9e-5, 6e-7}},
                                      {"abc", true, {2e-8, 0.02, 2e-4, 5e-7}},
                                      {"de form=paper", true, {8e-12, 160, 1e-6, 4e-11}},
                                      {"de", true, {6e-10, 160, 7e-6, 2e-9}},
                                      {"pso form=paper", true, {2e-24, 61, 0.9, 0.015}},
                                      {"pso", true, {4e-7, 59, 1.5, 0.012}},
                                      {"ssa", true, {1e-8, 130, 2.1, 5e-8}},
                                      {"mfo", true, {1e4, 170, 15, 95}},
                                      {"gsa form=paper", true, {0.2, 34, 5e-9, 370}},
                                      {"ga", true, {4e-7, 36, 2e-4, 1e-4}},
                                      {"iaga", true, {7e-7, 27, 2e-4, 8e-6}}};
  for (const auto& [recipe, shift, medians] : table) {
    for (std::size_t k = 0; k < functions.size(); ++k) {
      expect_figure(recipe, classic(functions[k], 30, shift), medians[k]);
    }
  }
}

TEST(PrototypeFigures, GenerationsCostOneEvaluationAMember) {
  const auto cost = [](const std::string& recipe) {
    return solve(recipe, classic("sphere", 3), generations(10)).evaluations;
  };
  for (const char* method : {"ssa", "mfo", "omfo", "ga", "iaga", "gsa", "pso", "de"}) {
    EXPECT_EQ(cost(method), 40 + 400) << method;
  }
  EXPECT_EQ(cost("assa"), 120 + 400);
  EXPECT_EQ(cost("abc"), 20 + 400);
}

}  // namespace
}  // namespace skerry::testing
