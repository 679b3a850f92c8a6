#include <gtest/gtest.h>

#include <cmath>

#include "skerry/core/errors.hpp"
#include "skerry/core/random.hpp"
#include "support/problems.hpp"

namespace skerry::testing {
namespace {

Variable any_variable(Random& random) {
  Variable v = random.below(5) == 0 ? between(3, 3) : between(1, 9);
  v.integer = random.coin();
  v.log_scaled = random.below(4) == 0;
  if (!v.log_scaled && random.below(5) == 0) v.choices = {40, -2, 7};
  return v;
}

double plainly_decoded(const Variable& v, double x) {
  if (!v.choices.empty()) return v.choices[std::min(std::lround(std::max(x, 0.0)), 2L)];
  if (v.log_scaled) x = std::exp(x);
  return std::clamp(v.integer ? std::round(x) : x, v.lower, v.upper);
}

TEST(Space, DecodesEveryMixOfVariables) {
  Random random(1);
  for (Index trial = 0; trial < 300; ++trial) {
    std::vector<Variable> variables(1 + trial % 21);
    for (Variable& v : variables) v = any_variable(random);
    const Space space(variables);
    Points searched(space.box().dimension(), 3);
    space.box().sample(random, searched[0]);
    searched[1].copy(space.box().lower());
    searched[2].copy(space.box().upper());

    for (Index i = 0; i < searched.size(); ++i) {
      Point x(space.dimension());
      space.decode(searched[i], *x);
      std::vector<double> expected(padded(space.dimension()));
      for (Index d = 0, k = 0; d < space.dimension(); ++d) {
        const Variable& v = space.variables()[d];
        expected[d] = v.lower == v.upper ? v.lower : plainly_decoded(v, searched[i](k++));
      }
      ASSERT_EQ(std::vector((*x).data(), (*x).data() + expected.size()), expected);
    }
  }
}

TEST(Space, GivesEveryWholeNumberTheSameChance) {
  Variable whole = between(-0.2, 2.7);
  whole.integer = true;
  const Space space({between(7, 7), whole});
  ASSERT_EQ(space.box().dimension(), 1);

  Random random(1);
  Point searched(1);
  Point x(2);
  std::array<int, 3> counts{};
  for (int i = 0; i < 9000; ++i) {
    space.box().sample(random, *searched);
    space.decode(*searched, *x);
    ASSERT_EQ((*x)(0), 7);
    ASSERT_EQ((*x)(1), std::floor((*x)(1)));
    ++counts.at(static_cast<int>((*x)(1)));
  }
  for (const int count : counts) EXPECT_NEAR(count, 3000, 180);
}

TEST(Space, RefusesImpossibleBounds) {
  Variable whole = between(0.2, 0.8);
  whole.integer = true;
  Variable logarithmic = between(0, 1);
  logarithmic.log_scaled = true;
  for (const Variable& bad :
       {between(2, 1), between(0, 1e300), between(kNaN, 1), whole, logarithmic}) {
    try {
      const Space space({between(0, 1), bad});
      ADD_FAILURE() << bad.lower << ' ' << bad.upper;
    } catch (const InputError& error) {
      EXPECT_TRUE(std::string(error.what()).starts_with("variable 2 "));
    }
  }
}

}  // namespace
}  // namespace skerry::testing
