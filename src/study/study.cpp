#include "study/study.hpp"

#include <algorithm>
#include <thread>

#include "config/declarations.hpp"
#include "study/kept_files.hpp"
#include "study/known.hpp"
#include "study/own_problems.hpp"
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
  for (const auto& [key, paths] :
       {std::pair("start", &options.problem.start), {"known", &options.problem.known}}) {
    for (const std::string& path : *paths) {
      std::error_code absent;
      if (!std::filesystem::equivalent(path, options.output.path.value_or(""), absent)) continue;
      refuse("{}: {} is also the output; choose another, or use {} to continue a run",
             option_origin(key), path, option_name("resume"));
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
    if (!parallel || stored->schedule == Scheduling::kAsynchronous) {
      options.parallel = stored->parallel;
    }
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

  raise_limits();
  check_keep();
  if (!stored_ && !options_.output.accept_edits && job.runtime().is_root()) {
    refuse_outdated_known(options_.problem, grid_.sources());
  }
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
  if (!job.runtime().is_root() || job.finished_before()) return;
  for (const std::string& note : grid_.notes()) job.runtime().observer().note(note);
}

void Study::choose_schedule() {
  const SearchOptions& search = options_.search;
  const bool can_ask = std::ranges::all_of(grid_.recipes(), &Recipe::asks_and_tells);
  // A design's large batches go to whoever is free in either schedule.
  if (std::ranges::all_of(grid_.recipes(), &Recipe::is_design)) {
    options_.schedule = Scheduling::kLockstep;
  }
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
    } else if (!recipe.islands && !recipe.is_design() && (lone || options_.parallel)) {
      recipe.islands = std::max(options_.parallel.value_or(ranks), recipe.own_islands());
      islands_follow_ranks_ = !options_.parallel && *recipe.islands > recipe.own_islands();
    }
  }
  if (lone) options_.search.islands = grid_.recipes()[0].islands;
}

// A limit that is now larger is no change to refuse: the runs that it ended go on.
void Study::raise_limits() {
  if (!stored_ || job_.starts_afresh()) return;
  SearchOptions& before = stored_->search;
  const SearchOptions& now = options_.search;
  const bool by_default = !before.evaluations && !before.generations && !before.time_limit &&
                          !stored_->evaluations_per_variable;
  bool raised = false;
  const auto raise = [&raised](auto& old, const auto& given) {
    if (!old || !given || *given <= *old) return;
    old = given;
    raised = true;
  };
  if (by_default && now.evaluations > with_default_budget({}, grid_.first_problem()).evaluations) {
    before.evaluations = 0;
  }
  raise(before.evaluations, now.evaluations);
  raise(before.generations, now.generations);
  raise(before.time_limit, now.time_limit);
  raise(stored_->evaluations_per_variable, options_.evaluations_per_variable);
  if (raised) job_.extend();
}

void Study::refuse_changes() {
  const auto changed =
      stored_ && !job_.starts_afresh() ? first_difference(*stored_, options_) : std::nullopt;
  if (!changed) return;
  const std::string advice =
      fmt::format("; to search on with other settings, give it as {}, with a new {}",
                  option_name("known"), option_name("output"));
  refuse("cannot resume {}: {} was {}, and is now {}{}", *options_.output.path, changed->name,
         changed->before, changed->after, grid_.size() == 1 ? advice : "");
}

void Study::check_keep() {
  const std::string& keep = options_.problem.keep;
  if (keep.empty()) return;
  if (grid_.size() > 1) refuse("{} is for a single run, not a study", option_origin("keep"));
  if (!stored_ && job_.runtime().is_root()) check_keep_folder(keep);
}

std::vector<ActivityTimes> Study::run() {
  job_.run(runs_);
  std::vector<ActivityTimes> ranks = job_.wind_down();
  job_.with_store([&](CheckpointStore& store) {
    if (!options_.problem.keep.empty() && !job_.finished_before()) {
      store.journal().for_each_run(true, [&](const StoredRun& run) {
        job_.runtime().observer().note(settle_kept_files(options_.problem.keep, run));
      });
    }
    store.finish([&](const Path& output, bool may_replace) {
      store.journal().publish(output, ranks, may_replace);
    });
  });
  return ranks;
}

}  // namespace skerry
