// Runs made of random parts. --gtest_random_seed=N gives others, which is worth doing under the
// sanitizers.
#include <gtest/gtest.h>

#include <cmath>

#include "support/catalogue.hpp"
#include "support/plans.hpp"
#include "support/problems.hpp"

namespace skerry::testing {
namespace {

template <class Items>
auto one_of(Random& random, const Items& items) {
  return items[random.below(std::ssize(items))];
}

Space any_space(Random& random) {
  std::vector variables(one_of(random, std::array{1, 2, 3, 5, 8, 9, 17, 25, 101}), between(1, 9));
  const bool mixed = random.coin();
  for (Variable& v : variables) {
    v.integer = mixed && random.below(3) == 0;
    v.log_scaled = mixed && random.below(5) == 0;
    if (mixed && random.below(6) == 0) v.upper = v.lower;
    if (mixed && random.below(9) == 0) v.choices = {8, 2, 3};
  }
  return Space(variables);
}

// A bowl, perhaps rippled, terraced, or failing in part of the box.
Function any_function(Random& random) {
  const double ripple = one_of(random, std::array{0.0, 1.0, 30.0});
  const double terrace = one_of(random, std::array{0.0, 0.0, 1e-5, 3.0});
  const double failing_above = one_of(random, std::array{9.0, 9.0, 4.0});
  const double scale = one_of(random, std::array{1.0, 1.0, 1e-250, 1e250});
  return [=](Coordinates x) {
    double f = sphere_at(3.7)(x);
    for (const double coordinate : x) f += ripple * std::abs(std::sin(7 * coordinate + x[0]));
    if (x.back() > failing_above) return kNaN;
    return scale * (terrace > 0.0 ? terrace * std::round(f / terrace) : f);
  };
}

// Half are of the default algorithm, which has the most states.
Recipe any_recipe(Random& random) {
  static const std::vector<std::string> recipes = all_recipes();
  Recipe recipe = recipe_of(random.coin() ? "auto" : one_of(random, recipes));
  recipe.islands = 1 + random.below(5);
  recipe.interval = 1 + random.below(12);
  if (random.coin()) recipe.parts[0].population = one_of(random, std::array{4, 7, 33, 200});
  const Index migrations = lay_out(recipe, 1).roles[0].traits.dealable ? 6 : 4;
  if (random.coin()) {
    recipe.migration = static_cast<Migration>(random.below(migrations));
  } else if (random.coin()) {
    recipe.parts.push_back(recipe_of(one_of(random, recipes)).parts[0]);
    recipe.islands = 4;
  }
  return recipe;
}

TEST(RandomRuns, KeepTheBudgetTheBoxAndTheirBitsOverAResume) {
  for (std::uint64_t trial = 0; trial < 150; ++trial) {
    SCOPED_TRACE(trial);
    Random random(::testing::GTEST_FLAG(random_seed), trial);
    const Space space = any_space(random);
    const Function f = any_function(random);
    const Index constraints = one_of(random, std::array{0, 0, 1, 3});
    Index forbidden = 0;
    Problem problem = constrained_problem(space, constraints, [&](Coordinates x, double* out) {
      for (Index i = 0; i < space.dimension(); ++i) forbidden += space.allows(i, x[i]) ? 0 : 1;
      out[0] = f(x);
      for (Index c = 1; c <= constraints; ++c) out[c] = 4.5 - x[c % space.dimension()];
    });
    if (constraints > 0 && random.coin()) {
      --problem.inequalities;
      ++problem.equalities;
    }
    problem.maximize = random.below(8) == 0;
    problem.starts = Points(space.dimension(), random.coin() ? 0 : random.below(7));
    for (Index i = 0; i < problem.starts.size(); ++i) {
      Point searched(space.box().dimension());
      space.box().sample(random, *searched);
      space.decode(*searched, problem.starts[i]);
    }
    problem.noisy = random.below(8) == 0;
    const Index budget = 1 + random.below(one_of(random, std::array{100, 2000, 12'000}));
    const RunPlan plan = plan_of(any_recipe(random), problem, evaluations(budget), trial);

    SteppedRun whole(plan);
    SteppedRun resumed(plan);
    for (Index epochs = 1 + random.below(30); epochs > 0 && !whole.islands.stopped(); --epochs) {
      whole.islands.advance();
    }
    for (Index k = 0; k < plan.layout.islands; ++k) resumed.islands.load(k, whole.islands.save(k));
    const bool midway = !whole.islands.stopped();
    const RunRecord record = whole.finish();

    ASSERT_EQ(forbidden, 0);
    ASSERT_TRUE(record.stopped == "exhausted" ? record.evaluations <= budget
                                              : record.evaluations == budget);
    ASSERT_TRUE(record.x.empty() ? record.failed == record.evaluations
                                 : record.best == f(record.x));
    ASSERT_TRUE(!midway || bits_of(resumed.finish()) == bits_of(record));
  }
}

}  // namespace
}  // namespace skerry::testing
