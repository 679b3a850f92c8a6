// Moving the box and the optimum by a constant must change nothing in the default forms.
#include <cmath>

#include "support/catalogue.hpp"

namespace skerry::testing {
namespace {

constexpr Index kDimension = 30;

std::vector<TraceRow> trace_on_moved_sphere(const std::string& recipe, double move,
                                            std::uint64_t seed) {
  const Point offset = classic_offset(100, kDimension, 1);
  const Function f = [offset, move](Coordinates x) {
    double sum = 0.0;
    for (Index i = 0; i < kDimension; ++i) sum += std::pow(x[i] - ((*offset)(i) + move), 2);
    return sum;
  };
  const Space space = Space::cube(kDimension, move - 100, move + 100);
  return solve(recipe, problem_of(space, f), generations(10), seed).trace;
}

// The largest relative difference between the best values of the first ten generations.
double drift(const std::string& recipe, std::uint64_t seed) {
  const auto here = trace_on_moved_sphere(recipe, 0, seed);
  const auto there = trace_on_moved_sphere(recipe, 1000, seed);
  double largest = 0.0;
  for (std::size_t i = 0; i < here.size(); ++i) {
    // Once a run has solved the sphere, what is left of its value is rounding.
    const double unit = std::max(here[i].best, 1e-3 * here[0].best);
    largest = std::max(largest, std::abs(there.at(i).best - here[i].best) / unit);
  }
  return largest;
}

std::vector<std::string> invariant_recipes() {
  std::vector<std::string> recipes = all_recipes();
  std::erase_if(recipes, [](const std::string& r) { return r.find("paper") != std::string::npos; });
  return recipes;
}

class Invariant : public ::testing::TestWithParam<std::string> {};

// Finite differences magnify rounding, so `auto` keeps fewer digits.
TEST_P(Invariant, IgnoresWhereTheOriginIs) {
  const double tolerance = GetParam() == "auto" ? 1e-4 : 1e-12;
  for (std::uint64_t seed = 1; seed <= 3; ++seed) EXPECT_LT(drift(GetParam(), seed), tolerance);
}

INSTANTIATE_TEST_SUITE_P(Catalogue, Invariant, ::testing::ValuesIn(invariant_recipes()),
                         recipe_name);

class PaperForm : public ::testing::TestWithParam<std::string> {};

// One seed in ten is enough: a run that never improves on its start agrees trivially.
TEST_P(PaperForm, IsPulledTowardsTheOrigin) {
  double largest = 0.0;
  for (std::uint64_t seed = 1; seed <= 10; ++seed) {
    largest = std::max(largest, drift(GetParam() + " form=paper", seed));
  }
  EXPECT_GT(largest, 0.01);
}

INSTANTIATE_TEST_SUITE_P(Papers, PaperForm,
                         ::testing::Values("tlbo", "etlbo", "cg-tlbo", "ssa", "assa", "omfo"),
                         recipe_name);

}  // namespace
}  // namespace skerry::testing
