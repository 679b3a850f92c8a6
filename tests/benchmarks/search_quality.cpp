// The share of BBOB's 51 error targets (1e2 down to 1e-8) that an algorithm reaches.
#include <fmt/format.h>

#include <CLI/CLI.hpp>
#include <cmath>
#include <ctime>
#include <numeric>

#include "islands/archipelago.hpp"
#include "problems/bbob.hpp"

namespace skerry {
namespace {

constexpr double kFinalTarget = 1e-8;
constexpr int kTargets = 51;

struct Options {
  std::string algorithm = "auto";
  Index dimension = 10;
  std::vector<Index> budgets{10'000, 50'000, 100'000};
  std::vector<Index> functions;
  std::vector<Index> instances{1, 2, 3};
  Index runs = 1;
  Index seed = 1;
  Index islands = 1;
  std::optional<Index> population;
  bool each = false;
};

struct Tally {
  double share = 0.0;
  Index solved = 0;
  Index runs = 0;
  Index evaluations = 0;
};

double share_reached(double error) {
  int reached = 0;
  for (int k = 0; k < kTargets; ++k) reached += error <= std::pow(10.0, 2.0 - k / 5.0) ? 1 : 0;
  return static_cast<double>(reached) / kTargets;
}

Tally measure(const Options& options, Index function, Index budget) {
  Recipe recipe = Recipe::of(options.algorithm, {}, options.population);
  recipe.islands = options.islands;
  RunPlan plan{nullptr, lay_out(recipe, options.dimension), {}};
  plan.limits.evaluations = budget;
  Tally tally;
  for (const Index instance : options.instances) {
    plan.problem = std::make_shared<Problem>(bbob_problem(function, options.dimension, instance));
    const double optimum = plan.problem->optimum.value_or(kNaN);
    plan.limits.target = optimum + 0.99 * kFinalTarget;
    for (Index run = 0; run < options.runs; ++run) {
      plan.seed = mix(options.seed + run, mix(function, instance));
      const RunRecord record = run_alone(plan);
      tally.share += share_reached(record.best - optimum);
      tally.solved += record.stopped == "target" ? 1 : 0;
      tally.evaluations += record.evaluations;
      ++tally.runs;
    }
  }
  tally.share /= static_cast<double>(tally.runs);
  return tally;
}

void report(const Options& options, Index budget) {
  const std::clock_t began = std::clock();
  double shares = 0.0;
  Index evaluations = 0;
  for (const Index function : options.functions) {
    const Tally tally = measure(options, function, budget);
    shares += tally.share;
    evaluations += tally.evaluations;
    if (!options.each) continue;
    fmt::print("f{} {:.2f}", function, tally.share);
    if (tally.solved > 0) {
      fmt::print(" ({}, ERT {})", tally.solved, tally.evaluations / tally.solved);
    }
    fmt::print("{}", function == options.functions.back() ? "\n" : "; ");
  }
  const double seconds = static_cast<double>(std::clock() - began) / CLOCKS_PER_SEC;
  fmt::print("{} D={} islands={} evaluations={}: {:.3f}  ({:.1f} CPU s, {:.2f} us each)\n",
             options.algorithm, options.dimension, options.islands, budget,
             shares / static_cast<double>(options.functions.size()), seconds,
             1e6 * seconds / static_cast<double>(evaluations));
}

int run(int argc, char** argv) {
  Options options;
  options.functions.resize(kBbobFunctions);
  std::iota(options.functions.begin(), options.functions.end(), 1);
  CLI::App app{"The share of BBOB's 51 error targets that an algorithm reaches"};
  app.add_option("--algorithm", options.algorithm);
  app.add_option("--dimension", options.dimension);
  app.add_option("--evaluations", options.budgets, "a separate run for each")->delimiter(',');
  app.add_option("--function", options.functions)->delimiter(',');
  app.add_option("--instance", options.instances)->delimiter(',');
  app.add_option("--runs", options.runs, "on each instance");
  app.add_option("--seed", options.seed);
  app.add_option("--islands", options.islands);
  app.add_option("--population", options.population);
  app.add_flag("--each", options.each, "each function's share, runs solved and expected run time");
  CLI11_PARSE(app, argc, argv);
  for (const Index budget : options.budgets) report(options, budget);
  return 0;
}

}  // namespace
}  // namespace skerry

int main(int argc, char** argv) try {
  return skerry::run(argc, argv);
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 2;
}
