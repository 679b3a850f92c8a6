#include "study/study.hpp"

#include <algorithm>
#include <map>

#include "config/declarations.hpp"
#include "skerry/core/errors.hpp"
#include "study/problem_setup.hpp"
#include "study/recipes.hpp"

namespace skerry {
namespace {

// The plans of a study's runs, made as they are needed. The seed varies fastest, then the
// algorithm, the instance, the dimension and the problem.
class Grid {
 public:
  explicit Grid(StudyOptions& options)
      : options_(options),
        choices_(choose_problems(options.problem)),
        recipes_(read_recipes(options.search, "auto")),
        limits_(read_limits(options.search)),
        repeats_(*options.runs),
        seed_(*options.search.seed) {
    limits_.target = options.target;
    if (choices_.size() * recipes_.size() > kMaxRuns / repeats_) {
      refuse("the study has more than {} runs", kMaxRuns);
    }
  }

  Index size() const { return std::ssize(choices_) * std::ssize(recipes_) * repeats_; }
  std::vector<Recipe>& recipes() { return recipes_; }

  // Makes every problem and layout once, so that bad input is refused before any work.
  // Returns the least island count.
  Index check(Job& job, const World& world) {
    Index least_islands = kMaxIslands;
    const Index ranks_per_run = std::max<Index>(1, world.size() / size());
    for (Index c = 0; c < std::ssize(choices_); ++c) {
      const auto checked = problem(c);
      if (options_.target_error && !checked->optimum) {
        refuse("{} needs a known optimum, which {} lacks here; use {}",
               option_origin("target-error"), checked->name, option_name("target"));
      }
      for (Index r = 0; r < std::ssize(recipes_); ++r) {
        const Layout& islands = layout(*checked, r);
        check_memory(islands, checked->space.dimension(), ranks_per_run, world.ranks_on_node());
        least_islands = std::min(least_islands, islands.islands);
      }
      if (checked->kind != Problem::Kind::kFormula && !job.finished_before()) job.open(checked);
    }
    return least_islands;
  }

  RunPlan plan(Index run) {
    const Index recipe = run / repeats_ % std::ssize(recipes_);
    const auto chosen = problem(run / repeats_ / std::ssize(recipes_));
    Limits limits = limits_;
    if (const auto each = options_.evaluations_per_variable) {
      limits.evaluations = std::min(limits.evaluations, *each * chosen->space.dimension());
    }
    limits = with_default_budget(limits, *chosen);
    if (const auto error = options_.target_error) {
      limits.target = *chosen->optimum + *error;
    }
    return {chosen, layout(*chosen, recipe), limits,
            static_cast<std::uint64_t>(seed_ + run % repeats_)};
  }

 private:
  // Built-in problems may be very many, so only the latest is kept.
  std::shared_ptr<const Problem> problem(Index choice) {
    if (const auto found = problems_.find(choice); found != problems_.end()) return found->second;
    std::erase_if(problems_,
                  [](const auto& kept) { return kept.second->kind == Problem::Kind::kFormula; });
    return problems_[choice] = make_problem(options_.problem, choices_[choice]);
  }

  const Layout& layout(const Problem& problem, Index recipe) {
    const std::pair key(problem.space.box().dimension(), recipe);
    if (const auto found = layouts_.find(key); found != layouts_.end()) return found->second;
    return layouts_[key] = lay_out(recipes_[recipe], key.first);
  }

  const StudyOptions& options_;
  std::vector<ProblemChoice> choices_;
  std::vector<Recipe> recipes_;
  Limits limits_;
  Index repeats_;
  Index seed_;
  std::map<Index, std::shared_ptr<const Problem>> problems_;
  std::map<std::pair<Index, Index>, Layout> layouts_;
};

// With no problem given, a resume takes the whole study from the output. It always keeps the count
// of islands.
void adopt(const StudyOptions& stored, StudyOptions& options) {
  if (options.problem.names.empty() && options.problem.own.empty())
    options = overlaid(stored, options);
  if (!options.search.islands) options.search.islands = stored.search.islands;
}

// The record names each algorithm, so that a resume outlasts the catalogue's growth.
void name_algorithms(SearchOptions& search) {
  if (search.island_kinds.empty() && search.algorithm.empty()) search.algorithm = {"auto"};
  if (search.algorithm == std::vector<std::string>{"all"}) search.algorithm = method_names();
}

// One island for each rank spreads a slow objective's small budget thinly.
std::string advice_on_islands(const RunPlan& plan, Index ranks) {
  constexpr Index kEnoughForEachVariable = 300;
  const Index each = plan.limits.evaluations / plan.layout.islands;
  if (plan.problem->kind != Problem::Kind::kProgram || ranks < 4 ||
      each >= kEnoughForEachVariable * plan.problem->space.box().dimension()) {
    return "";
  }
  return fmt::format(
      "each of {} islands gets only {} evaluations; --islands 1 --population {}, whose batches the "
      "ranks share, usually finds more with them",
      plan.layout.islands, each, std::max(ranks, plan.layout.role(0).population));
}

}  // namespace

StudyOutcome run_study(Session& session, Job& job, StudyOptions options) {
  const std::string output = options.output.path.value_or("");
  std::optional<StudyOptions> stored;
  if (!job.stored_study().empty()) stored = from_record<StudyOptions>(job.stored_study(), output);
  if (stored) adopt(*stored, options);
  if (options.target && options.target_error) {
    refuse("give {} or {}, not both", option_name("target"), option_name("target-error"));
  }
  for (const std::string& path : options.problem.start) {
    if (std::error_code absent; std::filesystem::equivalent(path, output, absent)) {
      refuse("{}: {} is also the output; choose another, or use {} to continue a run",
             option_origin("start"), path, option_name("resume"));
    }
  }
  name_algorithms(options.search);
  options.runs = options.runs.value_or(1);
  options.search.seed = options.search.seed.value_or(1);
  Grid grid(options);

  const World& world = session.world();
  bool islands_follow_ranks = false;
  if (grid.size() == 1 && !options.search.islands) {
    Recipe& recipe = grid.recipes()[0];
    options.search.islands = recipe.islands = std::max(world.size(), recipe.own_islands());
    islands_follow_ranks = *recipe.islands > recipe.own_islands();
  }

  // Runs are dealt to the shards in turn, which evens out their cost.
  const auto [shard, shards] = options.shard.value_or(Shard{});
  const RunNumbers numbers{shard - 1, shards,
                           ceil_div(std::max<Index>(0, grid.size() - shard + 1), shards)};
  const Index least_islands = grid.check(job, world);
  if (const auto changed = stored ? first_difference(*stored, options) : std::nullopt) {
    refuse("cannot resume {}: {} was {}, and is now {}{}", output, changed->name, changed->before,
           changed->after,
           job.finished_before() && grid.size() == 1
               ? fmt::format("; to search on from its best point, give it as {}, with a new {}",
                             option_name("start"), option_name("output"))
               : "");
  }
  job.begin(to_record(options), numbers.count, grid.size());
  if (islands_follow_ranks && session.is_root()) {
    const std::string advice = advice_on_islands(grid.plan(0), world.size());
    if (!advice.empty()) session.console().note(advice);
  }
  job.run({numbers, least_islands, [&grid](Index run) { return grid.plan(run); }});

  std::vector<ActivityTimes> ranks = job.wind_down();
  job.with_vault([&](Vault& vault) {
    vault.finish([&](const Path& output, bool may_replace) {
      vault.ledger().publish(output, ranks, may_replace);
    });
  });
  return {std::move(options), islands_follow_ranks, std::move(ranks)};
}

}  // namespace skerry
