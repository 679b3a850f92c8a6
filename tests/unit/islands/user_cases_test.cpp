// Problems of kinds that have tripped other optimisers. A new catalogue entry inherits these tests.
// The tolerances suit the weakest method, yet are tighter than blind sampling would usually reach.
#include <cmath>

#include "support/catalogue.hpp"

namespace skerry::testing {
namespace {

constexpr Index kBudget = 20'000;

class UserCase : public ::testing::TestWithParam<std::string> {
 protected:
  static RunRecord run(const Problem& problem, Limits limits = evaluations(kBudget)) {
    return solve(GetParam(), problem, limits);
  }
};

TEST_P(UserCase, SolvesAProblemThatFailsInHalfTheBox) {
  const RunRecord record = run(problem_of(
      Space::cube(5, -5, 5), [](Coordinates x) { return x[0] > 0 ? kNaN : sphere_at(-1)(x); }));
  EXPECT_LT(record.best, 1e-6);
  EXPECT_GT(record.failed, 0);
  EXPECT_LT(record.failed, kBudget / 3);  // so failed members did not linger
}

TEST_P(UserCase, FindsTheHundredthOfTheBoxThatWorks) {
  const Problem problem = problem_of(Space::cube(6, -10, 10), [](Coordinates x) {
    return std::max(std::abs(x[0] - 3), std::abs(x[1] - 3)) < 1 ? sphere_at(3)(x) : kNaN;
  });
  for (std::uint64_t seed = 1; seed <= 20; ++seed) {
    EXPECT_TRUE(solve(GetParam(), problem, evaluations(1000), seed).feasible()) << seed;
  }
}

TEST_P(UserCase, HoldsAVariableWithEqualBoundsExactly) {
  Index moved = 0;
  const Space space({between(-5, 5), between(2, 2), between(-5, 5)});
  const RunRecord record = run(problem_of(space, [&moved](Coordinates x) {
    moved += x[1] == 2.0 ? 0 : 1;
    return sphere_at(0)(x);
  }));
  EXPECT_EQ(moved, 0);
  EXPECT_NEAR(record.best, 4.0, 1e-8);
}

TEST_P(UserCase, ReachesACornerWithoutLeavingTheBox) {
  Index outside = 0;
  const RunRecord record = run(problem_of(Space::cube(2, 1, 2), [&outside](Coordinates x) {
    outside += std::ranges::count_if(x, [](double v) { return !(v >= 1 && v <= 2); });
    return x[0] + x[1];
  }));
  EXPECT_EQ(outside, 0);
  EXPECT_NEAR(record.best, 2.0, 1e-6);
}

TEST_P(UserCase, SeesAndReportsWholeNumbersOnly) {
  Variable whole = between(0, 5);
  whole.integer = true;
  Index fractions = 0;
  const RunRecord record = run(problem_of(Space({whole, whole, whole}), [&](Coordinates x) {
    fractions += std::ranges::count_if(x, [](double v) { return v != std::floor(v); });
    return sphere_at(2.4)(x);
  }));
  EXPECT_EQ(fractions, 0);
  EXPECT_EQ(record.x, (std::vector<double>{2, 2, 2}));
  EXPECT_NEAR(record.best, 0.48, 1e-14);
}

TEST_P(UserCase, MeetsAConstraintWithNoPenaltyWeight) {
  const RunRecord record =
      run(constrained_problem(Space::cube(2, -5, 5), 1, [](Coordinates x, double* out) {
        out[0] = sphere_at(0)(x);
        out[1] = 1 - x[0] - x[1];
      }));
  ASSERT_TRUE(record.feasible());
  EXPECT_LE(1 - record.x[0] - record.x[1], 0.0);
  // ABC changes one variable at a time, which cannot slide along a slanted edge.
  EXPECT_NEAR(record.best, 0.5, GetParam() == "abc" ? 3e-2 : 1e-2);
}

TEST_P(UserCase, ReturnsTheLeastViolatingPointWhenNoneIsFeasible) {
  double least = kInfinity;
  const RunRecord record =
      run(constrained_problem(Space::cube(3, -5, 5), 1, [&least](Coordinates x, double* out) {
        out[0] = sphere_at(-4)(x);
        out[1] = 1 + sphere_at(2)(x);
        least = std::min(least, out[1]);
      }));
  EXPECT_FALSE(record.feasible());
  EXPECT_EQ(record.violation, least);
  EXPECT_EQ(1 + sphere_at(2)(record.x), least);
  EXPECT_NEAR(least, 1.0, 1e-6);
}

TEST_P(UserCase, MaximisingTriesTheSamePointsAsMinimisingTheNegation) {
  const auto climb = [](double sign, std::vector<double>& tried) {
    Problem problem = problem_of(Space::cube(1, -500, 500), [sign, &tried](Coordinates x) {
      tried.push_back(x[0]);
      return sign * (10 - sphere_at(1)(x));
    });
    problem.maximize = sign > 0;
    Limits limits = evaluations(kBudget);
    limits.target = sign * 9.999;
    return run(problem, limits);
  };
  std::vector<double> tried_up;
  std::vector<double> tried_down;
  const RunRecord up = climb(1, tried_up);
  const RunRecord down = climb(-1, tried_down);

  EXPECT_EQ(tried_up, tried_down);
  EXPECT_EQ(up.stopped, "target");
  EXPECT_GE(up.best, 9.999);
  EXPECT_EQ(up.best, -down.best);
  EXPECT_EQ(up.trace.back().best, -down.trace.back().best);
  EXPECT_EQ(up.improvements.back().best, up.best);
}

TEST_P(UserCase, SolvesABadlyScaledBoxAsWellAsTheUnitBox) {
  const auto error_in = [](const Variable& a, const Variable& b) {
    const auto unit = [](const Variable& v, double x) {
      return (x - v.lower) / (v.upper - v.lower);
    };
    return run(problem_of(Space({a, b}),
                          [&](Coordinates x) {
                            return std::pow(unit(a, x[0]) - 0.3, 2) +
                                   std::pow(unit(b, x[1]) - 0.8, 2);
                          }))
        .best;
  };
  const double in_unit_box = error_in(between(0, 1), between(0, 1));
  EXPECT_LT(in_unit_box, 1e-10);
  EXPECT_LT(error_in(between(1e-9, 1e-6), between(1e3, 1e7)), std::max(100 * in_unit_box, 1e-18));
}

INSTANTIATE_TEST_SUITE_P(Catalogue, UserCase, ::testing::ValuesIn(default_recipes()), recipe_name);

TEST(WholeNumbers, BothEndsAreAsLikelyAsTheMiddle) {
  Variable whole = between(0, 5);
  whole.integer = true;
  std::array<Index, 6> counts{};
  const Problem problem = problem_of(Space({whole}), [&counts](Coordinates x) {
    ++counts.at(static_cast<std::size_t>(x[0]));
    return 0.0;
  });
  run_alone(plan_of(Recipe::of("de", {}, 6000), problem, evaluations(6000)));
  for (const Index count : counts) EXPECT_NEAR(count, 1000, 100);
}

}  // namespace
}  // namespace skerry::testing
