#include "study/study.hpp"

#include <algorithm>
#include <thread>

#include "config/declarations.hpp"
#include "study/recipes.hpp"

namespace skerry {
namespace {

std::optional<StudyOptions> stored_options(const Job& job, const OutputOptions& output) {
  if (job.stored_record().empty()) return std::nullopt;
  auto stored = from_record<StudyOptions>(job.stored_record(), *output.path);
  stored.schedule = stored.schedule.value_or(Scheduling::kLockstep);  // which format 1 left out
  return stored;
}

void refuse_conflicts(const StudyOptions& options) {
  if (options.target && options.target_error) {
    refuse("give {} or {}, not both", option_name("target"), option_name("target-error"));
  }
  for (const std::string& path : options.problem.start) {
    if (std::error_code absent;
        std::filesystem::equivalent(path, options.output.path.value_or(""), absent)) {
      refuse("{}: {} is also the output; choose another, or use {} to continue a run",
             option_origin("start"), path, option_name("resume"));
    }
  }
}

// With no problem given, a resume takes the whole study from the output. It always keeps what
// followed from the ranks.
StudyOptions continuing(const Job& job, const std::optional<StudyOptions>& stored,
                        StudyOptions options) {
  const std::optional<Index> parallel = options.parallel;
  const bool has_problem = !options.problem.names.empty() || !options.problem.own.empty();
  if (stored && !has_problem) options = overlaid(*stored, options);
  if (stored && !job.starts_afresh()) {
    if (!options.search.islands) options.search.islands = stored->search.islands;
    if (!options.schedule) options.schedule = stored->schedule;
    // An asynchronous search goes on as it was arranged, with however many workers.
    if (!parallel || stored->schedule == Scheduling::kAsynchronous)
      options.parallel = stored->parallel;
  }
  refuse_conflicts(options);
  return options;
}

}  // namespace

Study::Study(Job& job, StudyOptions options)
    : job_(job),
      stored_(stored_options(job, options.output)),
      given_parallel_(options.parallel),
      options_(continuing(job, stored_, std::move(options))),
      grid_(options_) {
  choose_schedule();
  options_.search.seed = options_.search.seed.value_or(1);
  arrange_islands();

  runs_ = grid_.check(job);
  // Runs are dealt to the shards in turn, which evens out their cost.
  const auto [shard, shards] = options_.shard.value_or(Shard{});
  runs_.numbers = {shard - 1, shards,
                   ceil_div(std::max<Index>(0, grid_.size() - shard + 1), shards)};
  runs_.parallel = given_parallel_;
  // A job that is resumed in one process must not start as many programs as it had ranks.
  if (!given_parallel_ && options_.parallel && job.runtime().ranks().size() == 1) {
    runs_.parallel = std::clamp<Index>(std::thread::hardware_concurrency(), 1, *options_.parallel);
  }

  refuse_changes();
  job.begin(
      {to_record(options_), runs_.numbers.count, grid_.size(), grid_.sources(), has_programs()});
}

void Study::choose_schedule() {
  const SearchOptions& search = options_.search;
  const bool can_ask = std::ranges::all_of(grid_.recipes(), &Recipe::asks_and_tells);
  if (!options_.schedule) {
    const bool slow = grid_.size() == 1 && grid_.first_problem().kind == Problem::Kind::kProgram;
    options_.schedule = slow && can_ask && !search.seed && !search.islands
                            ? Scheduling::kAsynchronous
                            : Scheduling::kLockstep;
  }
  if (options_.schedule == Scheduling::kAsynchronous && (!can_ask || search.islands > 1)) {
    refuse("{} is asynchronous, which needs one island of auto; {} in generations",
           option_origin("schedule"),
           can_ask ? "islands exchange their members" : "the other algorithms work");
  }
}

// A search that asks and tells keeps P precious evaluations under way by itself. Otherwise there is
// an island for each of them.
void Study::arrange_islands() {
  const bool lone = grid_.size() == 1 && !options_.search.islands;
  const bool asynchronous = options_.schedule == Scheduling::kAsynchronous;
  const Index ranks = job_.runtime().ranks().size();
  const Problem& problem = grid_.first_problem();
  const bool one_search =
      grid_.recipes()[0].asks_and_tells() &&
      (asynchronous ||
       (lone && suits_one_search(problem, grid_.limits_for(problem), options_.search, ranks)));
  if (one_search && grid_.size() == 1 && !options_.parallel) options_.parallel = ranks;

  for (Recipe& recipe : grid_.recipes()) {
    if (recipe.asks_and_tells() && options_.parallel) {
      recipe.islands = recipe.islands.value_or(1);
      std::optional<Index>& population = recipe.parts[0].population;
      population = population.value_or(ceil_div(*options_.parallel, *recipe.islands));
    } else if (!recipe.islands && (lone || options_.parallel)) {
      recipe.islands = std::max(options_.parallel.value_or(ranks), recipe.own_islands());
      islands_follow_ranks_ = !options_.parallel && *recipe.islands > recipe.own_islands();
    }
  }
  if (lone) options_.search.islands = grid_.recipes()[0].islands;
}

void Study::refuse_changes() {
  const auto changed =
      stored_ && !job_.starts_afresh() ? first_difference(*stored_, options_) : std::nullopt;
  if (!changed) return;
  const std::string advice =
      fmt::format("; to search on from its best point, give it as {}, with a new {}",
                  option_name("start"), option_name("output"));
  refuse("cannot resume {}: {} was {}, and is now {}{}", *options_.output.path, changed->name,
         changed->before, changed->after,
         job_.finished_before() && grid_.size() == 1 ? advice : "");
}

std::vector<ActivityTimes> Study::run() {
  job_.run(runs_);
  std::vector<ActivityTimes> ranks = job_.wind_down();
  job_.with_store([&](CheckpointStore& store) {
    store.finish([&](const Path& output, bool may_replace) {
      store.journal().publish(output, ranks, may_replace);
    });
  });
  return ranks;
}

}  // namespace skerry
