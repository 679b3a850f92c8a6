#include <algorithm>

#include "api/embedding.hpp"
#include "config/declarations.hpp"
#include "skerry/skerry.hpp"
#include "study/study.hpp"

namespace skerry {
namespace {

RunPlan make_plan(const Problem& problem, const RunOptions& options, Index ranks) {
  if (problem.space.dimension() == 0) refuse("a problem needs a space");
  const Limits& limits = options.limits;
  if (limits.evaluations < 1 || limits.generations < 0 || !(limits.seconds > 0.0)) {
    refuse("the limits on evaluations and seconds must be above 0, and on generations at least 0");
  }
  Recipe recipe = options.recipe;
  for (const Part& part : recipe.parts) {
    for (const Assignment& given : part.assignments) check_assignment(given, recipe.parts);
  }
  if (!recipe.islands) recipe.islands = std::max(ranks, recipe.own_islands());
  auto own = std::make_shared<Problem>(problem);
  own->kind = std::max(own->kind, Problem::Kind::kLibrary);  // it may take any time
  return {own, lay_out(recipe, problem.space.box().dimension()),
          with_default_budget(limits, problem), options.seed};
}

}  // namespace

RunRecord solve(const Problem& problem, const RunOptions& options) {
  if (!problem.open) refuse("a problem needs an objective");
  RunRecord record;
  run_embedded({options.communicator}, false, [&](Runtime& runtime) {
    Job job(runtime, {}, Job::Kind::kStudy, false);
    const RunPlan plan = make_plan(problem, options, runtime.ranks().size());
    job.begin({});
    record = std::move(job.run(std::vector{plan})[0]);
  });
  return record;
}

RunRecord minimize(const std::function<double(std::span<const double>)>& function,
                   const std::vector<double>& lower, const std::vector<double>& upper,
                   const RunOptions& options) {
  if (lower.size() != upper.size()) {
    refuse("there are {} lower bounds but {} upper bounds", lower.size(), upper.size());
  }
  std::vector<Variable> variables(lower.size());
  for (std::size_t i = 0; i < variables.size(); ++i) {
    variables[i].lower = lower[i];
    variables[i].upper = upper[i];
  }
  Problem problem;
  problem.space = Space(std::move(variables));
  problem.open = [&function] {
    return point_by_point([&function](auto x, auto outputs) { outputs[0] = function(x); });
  };
  return solve(problem, options);
}

Optimizer make_optimizer(const Problem& problem, const RunOptions& options, Index parallel) {
  RunOptions wide = options;
  for (Part& part : wide.recipe.parts) part.population = part.population.value_or(parallel);
  RunPlan plan = make_plan(problem, wide, 1);
  plan.parallel = parallel;
  return Optimizer(std::move(plan));
}

StudyResult run_study(const StudyOptions& options, const Context& context) {
  StudyResult result;
  const auto collect = [&result](const Journal& journal) {
    journal.for_each_run(false, [&](const StoredRun& run) { result.runs.push_back(run.record); });
  };
  result.finished = run_embedded(
      context, true,
      [&](Runtime& runtime) {
        to_settings(options);  // checks every range
        Job job(runtime, options.output, Job::Kind::kStudy, false);
        Study(job, options).run();
        job.with_store([&](CheckpointStore& store) { collect(store.journal()); });
        runtime.ranks().from_first(result.runs);
      },
      collect);
  return result;
}

}  // namespace skerry
