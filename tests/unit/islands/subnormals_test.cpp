// A search rounds its own tiny numbers to zero, but never the user's.
#include <gtest/gtest.h>

#include <cmath>

#include "support/catalogue.hpp"
#include "support/plans.hpp"
#include "support/problems.hpp"

namespace skerry::testing {
namespace {

bool keeps_subnormals() {
  const volatile double small = 1e-300;
  return small * 1e-10 > 0.0;
}

class Subnormal : public ::testing::TestWithParam<std::string> {};

TEST_P(Subnormal, ValuesOfTheUserStayExact) {
  const Function tiny = [](Coordinates x) { return 1e-312 * (1 + sphere_at(1)(x)); };
  const RunRecord record =
      solve(GetParam(), problem_of(Space::cube(2, -5, 5), tiny), evaluations(2000));

  EXPECT_GE(record.best, 1e-312);
  EXPECT_EQ(record.best, tiny(record.x));
  for (const TraceRow& row : record.trace) ASSERT_GE(row.best, record.best);
  EXPECT_TRUE(keeps_subnormals());
}

INSTANTIATE_TEST_SUITE_P(Catalogue, Subnormal, ::testing::ValuesIn(default_recipes()), recipe_name);

#ifdef __SSE2__
TEST(Subnormals, ASearchThatConvergesOnZeroProposesNone) {
  Index subnormal = 0;
  const Problem problem = problem_of(Space::cube(1, -5, 7), [&](Coordinates x) {
    subnormal += std::fpclassify(x[0]) == FP_SUBNORMAL ? 1 : 0;
    return std::abs(x[0]);
  });
  EXPECT_LT(solve("tlbo", problem, evaluations(200'000)).best, 1e-305);
  EXPECT_EQ(subnormal, 0);
}
#endif

TEST(Subnormals, ABoxOfThemIsStillSearched) {
  const Function f = [](Coordinates x) { return std::abs(x[0] * 1e300 * 1e10 - 1.5); };
  EXPECT_LT(solve("de", problem_of(Space::cube(1, 1e-310, 2e-310), f), evaluations(4000)).best,
            1e-6);
}

TEST(Subnormals, AnExceptionLeavesTheCallersMode) {
  const Function f = [](Coordinates) -> double { throw std::runtime_error("no"); };
  EXPECT_THROW(solve("de", problem_of(Space::cube(1, 0, 1), f), evaluations(9)),
               std::runtime_error);
  EXPECT_TRUE(keeps_subnormals());
}

}  // namespace
}  // namespace skerry::testing
