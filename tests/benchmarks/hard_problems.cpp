// How often, and how soon, an algorithm solves problems that are unlike BBOB.
#include "support/hard_problems.hpp"

#include <fmt/format.h>

#include <CLI/CLI.hpp>

#include "support/plans.hpp"

namespace skerry::testing {
namespace {

int run(int argc, char** argv) {
  std::string algorithm = "auto";
  Index budget = 50'000;
  Index runs = 30;
  Index islands = 1;
  CLI::App app{"How often an algorithm solves constrained, integer, rough and failing problems"};
  app.add_option("--algorithm", algorithm);
  app.add_option("--evaluations", budget);
  app.add_option("--runs", runs);
  app.add_option("--islands", islands);
  CLI11_PARSE(app, argc, argv);

  Recipe recipe = recipe_of(algorithm);
  recipe.islands = islands;
  for (const auto& [name, problem, target] : hard_problems()) {
    Limits limits = evaluations(budget);
    limits.target = target;
    std::vector<Index> costs;
    for (Index seed = 1; seed <= runs; ++seed) {
      const RunRecord record = run_alone(plan_of(recipe, problem, limits, seed));
      if (record.stopped == "target") costs.push_back(record.evaluations);
    }
    std::ranges::sort(costs);
    fmt::print("{}: {} of {}", name, costs.size(), runs);
    if (!costs.empty()) fmt::print(", median {} evaluations", costs[costs.size() / 2]);
    fmt::print("\n");
  }
  return 0;
}

}  // namespace
}  // namespace skerry::testing

int main(int argc, char** argv) try {
  return skerry::testing::run(argc, argv);
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 2;
}
