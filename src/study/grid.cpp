#include "study/grid.hpp"

#include <algorithm>

#include "skerry/core/errors.hpp"
#include "study/own_problems.hpp"
#include "study/recipes.hpp"

namespace skerry {

Grid::Grid(StudyOptions& options) : options_(options), choices_(choose_problems(options.problem)) {
  SearchOptions& search = options.search;
  if (search.island_kinds.empty() && search.algorithm.empty()) search.algorithm = {"auto"};
  // The record names each algorithm, so that a resume outlasts the catalogue's growth.
  if (search.algorithm == std::vector<std::string>{"all"}) search.algorithm = method_names();
  recipes_ = read_recipes(search, "auto");
  options.runs = options.runs.value_or(1);
  if (choices_.size() * recipes_.size() > kMaxRuns / *options.runs) {
    refuse("the study has more than {} runs", kMaxRuns);
  }
}

std::vector<SourceFile> Grid::sources() const {
  std::vector<SourceFile> files;
  for (const ProblemChoice& choice : choices_) {
    if (choice.own != nullptr || !is_own_problem(choice.name)) continue;
    for (const SourceFile& file : source_files(options_.problem, choice.name)) {
      if (std::ranges::count(files, file.name, &SourceFile::name) == 0) files.push_back(file);
    }
  }
  return files;
}

Runs Grid::check(Job& job) {
  Runtime& runtime = job.runtime();
  Runs runs{.numbers = {},
            .plan = [this](Index run) { return plan(run); },
            .least_islands = kMaxIslands,
            .schedule = *options_.schedule};
  const Index ranks_per_run = std::max<Index>(1, runtime.ranks().size() / size());
  for (Index c = 0; c < std::ssize(choices_); ++c) {
    const auto checked = problem(c);
    if (options_.target_error && !checked->optimum) {
      refuse("{} needs a known optimum, which {} lacks here; use {}", option_origin("target-error"),
             checked->name, option_name("target"));
    }
    for (Index r = 0; r < std::ssize(recipes_); ++r) {
      const Layout& islands = layout(*checked, r);
      check_memory(islands, checked->space.dimension(), ranks_per_run,
                   runtime.mailbox().ranks_on_node());
      runs.least_islands = std::min(runs.least_islands, islands.islands);
    }
    runs.costliest = std::max(runs.costliest, checked->kind);
    if (checked->kind != Problem::Kind::kFormula && !job.finished_before())
      runtime.objectives().open(checked);
  }
  return runs;
}

Limits Grid::limits_for(const Problem& problem) const {
  Limits limits = read_limits(options_.search);
  if (const auto each = options_.evaluations_per_variable) {
    limits.evaluations = std::min(limits.evaluations, *each * problem.space.dimension());
  }
  return with_default_budget(limits, problem);
}

RunPlan Grid::plan(Index run) {
  const Index repeats = *options_.runs;
  const Index recipe = run / repeats % std::ssize(recipes_);
  const auto chosen = problem(run / repeats / std::ssize(recipes_));
  Limits limits = limits_for(*chosen);
  limits.target =
      options_.target_error ? *chosen->optimum + *options_.target_error : options_.target;
  return {chosen,
          layout(*chosen, recipe),
          limits,
          static_cast<std::uint64_t>(*options_.search.seed + run % repeats),
          *options_.schedule,
          options_.parallel};
}

// Built-in problems may be very many, so only the latest is kept.
std::shared_ptr<const Problem> Grid::problem(Index choice) {
  if (const auto found = problems_.find(choice); found != problems_.end()) return found->second;
  std::erase_if(problems_,
                [](const auto& kept) { return kept.second->kind == Problem::Kind::kFormula; });
  return problems_[choice] = make_problem(options_.problem, choices_[choice]);
}

const Layout& Grid::layout(const Problem& problem, Index recipe) {
  const std::pair key(problem.space.box().dimension(), recipe);
  if (const auto found = layouts_.find(key); found != layouts_.end()) return found->second;
  return layouts_[key] = lay_out(recipes_[recipe], key.first);
}

}  // namespace skerry
