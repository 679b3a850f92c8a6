// Variables are written with only the members that matter.
#pragma GCC diagnostic ignored "-Wmissing-field-initializers"

#include "problems/rules.hpp"

#include <gtest/gtest.h>

#include <numeric>

#include "skerry/core/errors.hpp"
#include "skerry/core/random.hpp"

namespace skerry {
namespace {

using Values = std::vector<double>;

Values decoded(const Space& space, ConstRow x) {
  Point point(space.dimension());
  space.decode(x, *point);
  return {(*point).coordinates().begin(), (*point).coordinates().end()};
}

Space alike(Index dimension, const Variable& variable) {
  return Space(std::vector(dimension, variable));
}

std::string refusal(const Space& space, const std::vector<std::string>& formulas) {
  try {
    make_rules(space, formulas);
  } catch (const InputError& error) {
    return error.what();
  }
  return "accepted";
}

struct Case {
  Space space;
  std::vector<std::string> formulas;
  std::function<bool(const Values&)> holds;
};

double sum(const Values& x) { return std::reduce(x.begin(), x.end()); }

TEST(Rules, AnyPointIsMovedToOneThatKeepsThemAndThenStays) {
  const std::string ordered = "x1 < x2 < x3 < x4 < x5 < x6 < x7 < x8 < x9 < x10";
  const auto rising = [](const Values& x) {
    return std::ranges::adjacent_find(x, std::greater_equal()) == x.end();
  };
  const auto mixture = [](const Values& x) { return std::abs(sum(x) - 1) < 2e-14; };
  const std::vector<Case> cases = {
      {Space::cube(10, -5, 5), {ordered}, rising},
      {alike(10, {.lower = 0, .upper = 14, .integer = true}), {ordered}, rising},
      {Space::cube(4, 0, 1), {"x1 + x2 + x3 + x4 == 1"}, mixture},
      {alike(4, {.lower = 0, .upper = 1, .step = 0.05}), {"x1 + x2 + x3 + x4 = 1"}, mixture},
      {alike(3, {.lower = 1e-6, .upper = 1, .log_scaled = true}), {"1 == x1 + x2 + x3"}, mixture},
      {Space::cube(3, 0, 1),
       {"x1 + x2 + x3 == 1", "x1 * x2 >= 0.2"},
       [&](const Values& x) { return mixture(x) && x[0] * x[1] >= 0.2; }},
      {Space::cube(3, -100, 100),
       {"(x1 - 7)^2 + x2**2 + x3^2 <= 1"},
       [](const Values& x) { return std::hypot(x[0] - 7, x[1], x[2]) <= 1; }},
      {Space::cube(2, -1, 1),
       {"x1 < -0.9 || x2 > 0.9", "sqrt(x1 + x2) >= 0"},
       [](const Values& x) { return (x[0] < -0.9 || x[1] > 0.9) && sum(x) >= 0; }},
      {Space({{.choices = {8, 10, 12.5}}, {.lower = 0, .upper = 1}}),
       {"x1 + x2 == 10.5"},
       [](const Values& x) { return x[0] == 10 && std::abs(x[1] - 0.5) < 1e-13; }},
  };
  Random random(1);
  for (const auto& [space, formulas, holds] : cases) {
    const auto rules = make_rules(space, formulas);
    Point x(space.box().dimension());
    for (Index trial = 0; trial < 300; ++trial) {
      space.box().sample(random, *x);
      trial % 2 == 0 ? rules->repair(*x) : rules->spread(*x);
      const Values moved = decoded(space, *x);
      ASSERT_TRUE(holds(moved)) << formulas[0] << ::testing::PrintToString(moved);
      rules->repair(*x);
      ASSERT_EQ(decoded(space, *x), moved) << formulas[0];
    }
  }
}

TEST(Rules, RepairGivesTheNearestPoint) {
  Point x(Values{0.9, 0.5, 0.0, 0.3});
  make_rules(Space::cube(4, 0, 1), {"x1 + x2 + x3 == 1"})->repair(*x);
  EXPECT_NEAR((*x)(0), 0.7, 1e-12);
  EXPECT_NEAR((*x)(1), 0.3, 1e-12);
  EXPECT_NEAR((*x)(2), 0.0, 1e-12);
  EXPECT_EQ((*x)(3), 0.3);
}

TEST(Rules, SpreadingSortsVariablesThatMustBeInOrder) {
  Point x(Values{0.9, 0.1, 0.5});
  make_rules(Space::cube(3, 0, 1), {"((x1 <= x2) and (x2) =< (x3))"})->spread(*x);
  EXPECT_NEAR((*x)(0), 0.1, 1e-12);
  EXPECT_NEAR((*x)(1), 0.5, 1e-12);
  EXPECT_NEAR((*x)(2), 0.9, 1e-12);
}

TEST(Rules, StepsThatSumToTheLimitKeepIt) {
  const Space space = alike(2, {.lower = 0, .upper = 1, .step = 0.1});
  Point x(2);
  space.encode(*Point(Values{0.1, 0.2}), *x);
  EXPECT_TRUE(make_rules(space, {"x1 + x2 <= 0.3"})->hold_at(*x));
  EXPECT_FALSE(make_rules(space, {"x1 + x2 < 0.3"})->hold_at(*x));
}

TEST(Rules, AMistakeIsNamedWithItsPosition) {
  const Space space({{.name = "width", .upper = 1},
                     {.name = "w", .upper = 1},
                     {.name = "wood", .choices = {0, 1}, .labels = {"oak", "ash"}}});
  for (const auto& [formula, told] : std::vector<std::pair<std::string, std::string>>{
           {"w + widht <= 1", "character 5: widht is no variable; did you mean width?"},
           {"w <= 1 +* w", "character 9"},
           {"w <=", "a side of the comparison is missing"},
           {"w + width", "needs a comparison"},
           {"(w <= 1", "bracket"},
           {"w <= 0,5", "decimal point"},
           {"wood < 1", "wood is a word"},
           {"w * width == 0.5", "not linear"},
           {"w + width >= 3", "no point within the bounds"}}) {
    EXPECT_NE(refusal(space, {formula}).find(told), std::string::npos) << refusal(space, {formula});
  }
  EXPECT_NE(refusal(space, {"w < width", "width < w"}), "accepted");
}

}  // namespace
}  // namespace skerry
