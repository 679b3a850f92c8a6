// The units of an objective or a constraint must not decide whether a search converges.
#include <cmath>

#include "support/catalogue.hpp"

namespace skerry::testing {
namespace {

constexpr std::array kUnits{1e150, 1e200, 1e305, 1e-200, 1e-300, 1e-310};

// The optimum is near a corner, so that samples leave the box too.
double bowl(Coordinates x) { return sphere_at(4.5)(x); }

double median_error(const std::string& recipe, const Problem& problem, Index budget) {
  std::vector<double> errors;
  for (std::uint64_t seed = 1; seed <= 5; ++seed) {
    errors.push_back(bowl(solve(recipe, problem, evaluations(budget), seed).x));
  }
  std::ranges::sort(errors);
  return errors[2];
}

// Doubles near 1e-310 have 13 digits, and rounding sends a search along another path.
void expect_alike_in_all_units(const std::string& recipe, Index budget,
                               const std::function<Problem(double)>& problem_in) {
  const double usual = median_error(recipe, problem_in(1.0), budget);
  for (const double unit : kUnits) {
    EXPECT_LT(median_error(recipe, problem_in(unit), budget), 30.0 * usual + 1e-11) << unit;
  }
}

Problem bowl_in(double unit, double offset) {
  return problem_of(Space::cube(4, -5, 5),
                    [=](Coordinates x) { return unit * (bowl(x) + offset); });
}

class ExtremeValues : public ::testing::TestWithParam<std::string> {};

TEST_P(ExtremeValues, ConvergeAsOrdinaryOnesDo) {
  for (const double offset : {0.0, -20.0}) {
    expect_alike_in_all_units(GetParam(), 4000, [=](double unit) { return bowl_in(unit, offset); });
  }
}

TEST_P(ExtremeValues, OfAConstraintLeadTowardsFeasibility) {
  expect_alike_in_all_units(GetParam(), 4000, [](double unit) {
    return constrained_problem(Space::cube(4, -5, 5), 1, [unit](Coordinates x, double* out) {
      out[0] = 0.0;
      out[1] = unit * bowl(x);
    });
  });
}

INSTANTIATE_TEST_SUITE_P(Catalogue, ExtremeValues, ::testing::ValuesIn(default_recipes()),
                         recipe_name);

// So few evaluations suffice only for the tactics that do arithmetic on the values.
TEST(ExtremeValuesInAuto, KeepItsDescentAndModels) {
  expect_alike_in_all_units("auto", 100, [](double unit) { return bowl_in(unit, 0.0); });
}

}  // namespace
}  // namespace skerry::testing
