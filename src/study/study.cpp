#include "study/study.hpp"

#include <algorithm>
#include <map>

#include "skerry/core/errors.hpp"
#include "study/problem_setup.hpp"
#include "study/search_options.hpp"
#include "study/shard.hpp"

namespace skerry {
namespace {

using enum Option::Type;
using enum Option::Count;

// The plans of a study's runs, made as they are needed. The seed varies fastest, then the
// algorithm, the instance, the dimension and the problem.
class Grid {
 public:
  explicit Grid(Settings& settings)
      : settings_(settings),
        choices_(choose_problems(settings)),
        recipes_(read_recipes(settings, "auto")),
        limits_(read_limits(settings)),
        repeats_(settings.integer("runs").value_or(1)),
        seed_(settings.integer("seed").value_or(1)) {
    limits_.target = settings.number("target");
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
      if (settings_.has("target-error") && !checked->optimum) {
        refuse("{} needs a known optimum, which {} lacks here; use --target",
               settings_.where("target-error"), checked->name);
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
    if (const auto each = settings_.integer("evaluations-per-variable")) {
      limits.evaluations = std::min(limits.evaluations, *each * chosen->space.dimension());
    }
    limits = with_default_budget(limits, *chosen);
    if (const auto error = settings_.number("target-error")) {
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
    return problems_[choice] = make_problem(settings_, choices_[choice]);
  }

  const Layout& layout(const Problem& problem, Index recipe) {
    const std::pair key(problem.space.box().dimension(), recipe);
    if (const auto found = layouts_.find(key); found != layouts_.end()) return found->second;
    return layouts_[key] = lay_out(recipes_[recipe], key.first);
  }

  const Settings& settings_;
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
void adopt_stored_study(const Job& job, Settings& settings) {
  if (job.stored_study().empty()) return;
  Settings stored = read_study(job.stored_study(), *settings.text("output"));
  if (!settings.has("problem")) {
    stored.overlay(settings);
    settings = stored;
  } else if (stored.has("islands")) {
    settings.fill("islands", *stored.text("islands"));
  }
}

// The record names each algorithm, so that a resume outlasts the catalogue's growth.
void name_algorithms(Settings& settings) {
  if (!settings.has("island")) settings.fill("algorithm", "auto");
  if (settings.texts("algorithm") != std::vector<std::string>{"all"}) return;
  settings.set("algorithm", method_names(), settings.where("algorithm"));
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

const Options& study_options() {
  static const Options options = under_headings({
      {"Problem", problem_options()},
      {"Search", search_options()},
      {"Search",
       {{"evaluations-per-variable", kInteger, kOne, "E", "stop a run after E times its dimension",
         closed(1, 1e12)},
        {"target", kNumber, kOne, "F", "stop once a feasible value is this good"},
        {"target-error", kNumber, kOne, "E", "stop within this of a built-in function's optimum",
         at_least(0)}}},
      {"Study",
       {{"runs", kInteger, kOne, "R", "repeat with the seeds S, S + 1, ... (default 1)",
         closed(1, kMaxRuns)},
        {"shard", kText, kOne, "I/N",
         "do only part I of N, for a job array; `skerry merge` joins them"}}},
      {"Output", job_options()},
      {"Output", console_options()},
  });
  return options;
}

Settings read_study(std::string_view toml, const Path& file) {
  return Settings::from_toml(study_options(), toml, file.string());
}

StudyOutcome run_study(Session& session, Job& job, Settings settings) {
  adopt_stored_study(job, settings);
  if (settings.has("target") && settings.has("target-error")) {
    refuse("give --target or --target-error, not both");
  }
  name_algorithms(settings);
  settings.fill("runs", "1");
  settings.fill("seed", "1");
  Grid grid(settings);

  const World& world = session.world();
  bool islands_follow_ranks = false;
  if (grid.size() == 1 && !settings.has("islands")) {
    Recipe& recipe = grid.recipes()[0];
    recipe.islands = std::max(world.size(), recipe.own_islands());
    islands_follow_ranks = *recipe.islands > recipe.own_islands();
    settings.fill("islands", std::to_string(*recipe.islands));
  }

  const RunNumbers numbers = read_shard(settings).runs(grid.size());
  const Index least_islands = grid.check(job, world);
  job.begin(settings, numbers.count, grid.size());
  if (islands_follow_ranks && !settings.flag("quiet") && session.is_root()) {
    const std::string advice = advice_on_islands(grid.plan(0), world.size());
    if (!advice.empty()) session.console().note(advice);
  }
  job.run({numbers, least_islands, [&grid](Index run) { return grid.plan(run); }});

  std::vector<Timesheet> ranks = job.wind_down();
  job.with_vault([&](Vault& vault) {
    vault.finish([&](const Path& output, bool may_replace) {
      vault.ledger().publish(output, ranks, may_replace);
    });
  });
  return {std::move(settings), islands_follow_ranks, std::move(ranks)};
}

}  // namespace skerry
