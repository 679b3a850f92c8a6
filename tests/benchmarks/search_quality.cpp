// The share of 51 error targets (1e2 down to 1e-8) that an algorithm reaches on a suite of
// problems.
#include <fmt/format.h>

#include <CLI/CLI.hpp>
#include <cmath>
#include <cstring>
#include <ctime>
#include <numeric>
#include <queue>

#include "algorithms/auto/auto.hpp"
#include "islands/archipelago.hpp"
#include "problems/bbob.hpp"
#include "skerry/islands/optimizer.hpp"
#include "support/generated_problems.hpp"

namespace skerry::testing {
namespace {

constexpr double kFinalTarget = 1e-8;
constexpr int kTargets = 51;
constexpr Index kConstrainedDesigns = 6;

Tuning tuning;

struct Options {
  std::string algorithm = "auto";
  std::string suite = "bbob";
  Index dimension = 10;
  std::vector<Index> budgets{10'000, 50'000, 100'000};
  std::vector<Index> rounds;
  std::vector<Index> functions;
  std::vector<Index> instances{1, 2, 3};
  Index runs = 1;
  Index seed = 1;
  Index islands = 1;
  std::optional<Index> population;
  std::optional<Index> parallel;
  std::optional<double> asynchronous;
  std::vector<double> tuning;
  bool each = false;
  bool history = false;
};

struct Tally {
  double share = 0.0;
  double log_error = 0.0;
  double within_a_percent = 0.0;
  Index runs = 0;
  Index evaluations = 0;

  void add(const Tally& other) {
    share += other.share;
    log_error += other.log_error;
    within_a_percent += other.within_a_percent;
    runs += other.runs;
    evaluations += other.evaluations;
  }
  double mean(double sum) const { return sum / static_cast<double>(runs); }
};

double share_reached(double error) {
  int reached = 0;
  for (int k = 0; k < kTargets; ++k) reached += error <= std::pow(10.0, 2.0 - k / 5.0) ? 1 : 0;
  return static_cast<double>(reached) / kTargets;
}

Problem problem_for(const Options& options, Index function, Index instance) {
  if (options.suite == "bbob") return bbob_problem(function, options.dimension, instance);
  if (options.suite == "generated") return generated_problem(function, options.dimension, instance);
  if (options.suite == "hybrid") return hybrid_problem(function, options.dimension, instance);
  HardProblem design = hard_problems().at(function - 1);
  design.problem.optimum = design.target;
  return design.problem;
}

// Evaluations take log-normal times, and the run has half the time that its rounds would take in
// lockstep. Its budget is what fits in that time.
RunRecord run_asynchronously(RunPlan plan, double sigma) {
  Random random(plan.seed, 1);
  const auto duration = [&] { return std::exp(sigma * random.normal()); };
  const Index slots = plan.parallel.value_or(1);
  double limit = 0.0;
  for (Index round = 0; round < plan.limits.evaluations / slots; ++round) {
    double longest = 0.0;
    for (Index k = 0; k < slots; ++k) longest = std::max(longest, duration());
    limit += 0.5 * longest;
  }
  plan.limits.evaluations =
      static_cast<Index>(static_cast<double>(slots) * limit / std::exp(0.5 * sigma * sigma));

  const auto objective = plan.problem->open();
  Optimizer search(plan);
  using Running = std::tuple<double, Index, Vector>;
  std::priority_queue<Running, std::vector<Running>, std::greater<>> running;
  for (double time = 0.0;; running.pop()) {
    for (const auto& [id, x] : search.ask(slots - std::ssize(running))) {
      Vector outputs(1 + plan.problem->constraints());
      objective->evaluate({*Point(x), outputs.data(), std::ssize(outputs), &id});
      running.emplace(time + duration(), id, outputs);
    }
    if (running.empty() || (time = std::get<0>(running.top())) > limit) return search.result();
    search.tell(std::get<1>(running.top()), std::get<2>(running.top()));
  }
}

Tally measure(const Options& options, Index function, Index instance, Index run, Index budget) {
  Method method = find_method(options.algorithm);
  if (method.name == "auto") method.roles = {[] { return make_tuned_auto(tuning); }};
  std::optional<Index> population = options.population;
  if (options.parallel && !population) population = ceil_div(*options.parallel, options.islands);
  Recipe recipe = Recipe::of(method, {}, population);
  recipe.islands = options.islands;

  const auto problem = std::make_shared<Problem>(problem_for(options, function, instance));
  const double optimum = problem->optimum.value_or(kNaN);
  const double unit = options.suite == "designs" ? std::abs(optimum) : 1.0;
  RunPlan plan{problem, lay_out(recipe, problem->space.dimension()), {.evaluations = budget}};
  plan.limits.target = optimum + 0.99 * kFinalTarget * unit;
  plan.seed = mix(options.seed + run, mix(function, instance));
  plan.parallel = options.parallel;
  const RunRecord record =
      options.asynchronous ? run_asynchronously(plan, *options.asynchronous) : run_alone(plan);

  for (const ImprovementRow& row :
       options.history ? record.improvements : std::vector<ImprovementRow>()) {
    fmt::print("{} {} {} {} {}\n", function, instance, run, row.evaluations, row.best - optimum);
  }
  const double error = record.feasible() ? (record.best - optimum) / unit : 1e3;
  return {share_reached(error), std::log(std::max(error, kFinalTarget)),
          error <= 0.0099 ? 1.0 : 0.0, 1, record.evaluations};
}

void report(const Options& options, Index budget) {
  const std::clock_t began = std::clock();
  Tally all;
  for (const Index function : options.functions) {
    Tally tally;
    for (const Index instance : options.instances) {
      for (Index run = 0; run < options.runs; ++run) {
        tally.add(measure(options, function, instance, run, budget));
      }
    }
    all.add(tally);
    if (!options.each) continue;
    const double figure = options.suite == "designs"  ? tally.mean(tally.within_a_percent)
                          : options.suite == "hybrid" ? std::exp(tally.mean(tally.log_error))
                                                      : tally.mean(tally.share);
    fmt::print("f{} {:.2f}{}", function, figure,
               function == options.functions.back() ? "\n" : "; ");
  }
  const double seconds = static_cast<double>(std::clock() - began) / CLOCKS_PER_SEC;
  fmt::print("{} {} D={} at once={} evaluations={}: share {:.3f}, mean error {:.3g}",
             options.algorithm, options.suite, options.dimension,
             options.parallel.value_or(options.islands), budget, all.mean(all.share),
             std::exp(all.mean(all.log_error)));
  if (options.suite == "designs") fmt::print(", within 1% {:.2f}", all.mean(all.within_a_percent));
  fmt::print(" ({:.1f} CPU s, {:.2f} us each)\n", seconds,
             1e6 * seconds / static_cast<double>(all.evaluations));
  std::fflush(stdout);
}

int run(int argc, char** argv) {
  Options options;
  CLI::App app{
      "The share of 51 error targets that an algorithm reaches, and its geometric mean error"};
  app.add_option("--algorithm", options.algorithm);
  app.add_option("--suite", options.suite, "designs are constrained, and their errors relative")
      ->check(CLI::IsMember({"bbob", "generated", "hybrid", "designs"}));
  app.add_option("--dimension", options.dimension);
  app.add_option("--evaluations", options.budgets, "a separate run for each")->delimiter(',');
  app.add_option("--parallel", options.parallel, "points at once; the population, unless given");
  app.add_option("--rounds", options.rounds, "in place of --evaluations")->delimiter(',');
  app.add_option("--asynchronous", options.asynchronous,
                 "in half of lockstep's time, given the deviation of ln(time)");
  app.add_option("--function", options.functions)->delimiter(',');
  app.add_option("--instance", options.instances)->delimiter(',');
  app.add_option("--runs", options.runs, "on each instance");
  app.add_option("--seed", options.seed);
  app.add_option("--islands", options.islands);
  app.add_option("--population", options.population);
  app.add_option("--tuning", options.tuning, "every number of auto's Tuning, in order")
      ->delimiter(',')
      ->expected(sizeof tuning / sizeof(double));
  app.add_flag("--each", options.each, "each function's figure");
  app.add_flag("--history", options.history,
               "rows of function, instance, run, evaluations and error");
  CLI11_PARSE(app, argc, argv);

  if (!options.tuning.empty()) {
    std::memcpy(static_cast<void*>(&tuning), options.tuning.data(), sizeof tuning);
  }
  if (options.functions.empty()) {
    options.functions.resize(options.suite == "bbob"      ? kBbobFunctions
                             : options.suite == "designs" ? kConstrainedDesigns
                                                          : kGeneratedFunctions);
    std::iota(options.functions.begin(), options.functions.end(), 1);
  }
  if (!options.rounds.empty()) options.budgets.clear();
  for (const Index rounds : options.rounds) {
    options.budgets.push_back(rounds * options.parallel.value_or(1));
  }
  for (const Index budget : options.budgets) report(options, budget);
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
