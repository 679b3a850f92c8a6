#include "study/grid.hpp"

#include <algorithm>

#include "core/known_points.hpp"
#include "skerry/core/errors.hpp"
#include "study/own_problems.hpp"
#include "study/recipes.hpp"
#include "study/starts.hpp"

namespace skerry {
namespace {

// A log of more would cost a quick function more than its search does.
constexpr Index kMostLogged = 10'000;
constexpr Index kMostLoggedNumbers = 2'000'000;
constexpr Index kDesignsLogMore = 100;
// The islands of a larger study would swell its file, so its runs are continued from their start.
constexpr Index kMostRunsWithFinalStates = 1000;

// Such a problem is solved by any feasible point.
bool lacks_goal(const Problem& problem) {
  return !problem.responses.empty() &&
         std::ranges::all_of(problem.responses, &std::string::empty, &Response::goal);
}

}  // namespace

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
  for (const std::string& path : options_.problem.known) files.push_back({path});
  return files;
}

std::vector<std::string> Grid::notes() {
  const Problem& first = *problem(0);
  std::vector<std::string> all = first.known ? first.known->notes : std::vector<std::string>();
  const std::string table = choices_[0].starts ? choices_[0].starts->table_with_results(first) : "";
  if (table.empty() || first.starts.size() == 0) return all;
  all.push_back(
      fmt::format("{} has results, but {} runs its points again; {} takes them as they are", table,
                  option_name("start"), option_name("known")));
  return all;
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
    if (lacks_goal(*checked) && checked->constraints() == 0 &&
        !std::ranges::all_of(recipes_, &Recipe::is_design)) {
      refuse(
          "no response has a goal or a limit, so there is nothing to search for; to sample them, "
          "give {} sobol",
          option_name("algorithm"));
    }
    for (Index r = 0; r < std::ssize(recipes_); ++r) {
      const Layout& islands = layout(*checked, r);
      check_memory(islands, checked->space.dimension(), ranks_per_run,
                   runtime.mailbox().ranks_on_node());
      runs.least_islands = std::min(runs.least_islands, islands.islands);
    }
    runs.costliest = std::max(runs.costliest, checked->kind);
    if (checked->kind != Problem::Kind::kFormula && !job.finished_before()) {
      runtime.objectives().open(checked);
    }
  }
  runs.keeps_final_states =
      options_.output.path &&
      size() <= (runs.costliest == Problem::Kind::kFormula ? 1 : kMostRunsWithFinalStates);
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
  if (lacks_goal(*chosen) && !recipes_[recipe].is_design()) limits.target = 0.0;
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
  const auto made = make_problem(options_.problem, choices_[choice]);
  made->logged = made->kind != Problem::Kind::kProgram && keeps_log(*made);
  return problems_[choice] = made;
}

// So that the results can be known points, or a model's table.
bool Grid::keeps_log(const Problem& problem) const {
  if (!options_.output.path) return false;
  const Index evaluations = limits_for(problem).evaluations;
  const Index most = std::min(kMostLogged, kMostLoggedNumbers / problem.space.dimension());
  if (!std::ranges::all_of(recipes_, &Recipe::is_design)) return size() == 1 && evaluations <= most;
  return evaluations <= kDesignsLogMore * most;
}

const Layout& Grid::layout(const Problem& problem, Index recipe) {
  const std::pair key(problem.space.box().dimension(), recipe);
  if (const auto found = layouts_.find(key); found != layouts_.end()) return found->second;
  return layouts_[key] = lay_out(recipes_[recipe], key.first);
}

}  // namespace skerry
