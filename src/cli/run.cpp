#include "cli/command.hpp"
#include "cli/format.hpp"
#include "cli/process.hpp"
#include "cli/run_report.hpp"
#include "skerry/core/errors.hpp"
#include "study/study.hpp"

namespace skerry {
namespace {

// The runs in which every evaluation failed.
struct Fruitless {
  Index runs = 0;
  Index evaluations = 0;
};

Fruitless print_results(Terminal& terminal, const Journal& journal, bool json) {
  Fruitless fruitless;
  const RunSource runs = [&](const auto& visit) {
    runs_in(journal, json)([&](const StoredRun& stored) {
      const RunRecord& run = stored.record;
      if (run.x.empty()) fruitless = {fruitless.runs + 1, fruitless.evaluations + run.evaluations};
      visit(stored);
    });
  };
  const auto study = from_record<StudyOptions>(journal.study().toml, "the study");
  (json ? print_runs_as_json : print_summary)(terminal, runs, study);
  return fruitless;
}

[[noreturn]] void fail_for(Fruitless fruitless, const Journal& journal) {
  fail("all {} failed{}{}", counted(fruitless.evaluations, "evaluation"),
       journal.finished_runs() > 1 ? " in " + counted(fruitless.runs, "run") : "",
       journal.first_failure().empty() ? "" : "; the first: " + journal.first_failure());
}

// One island for each rank spreads a slow objective's small budget thinly.
std::string advise_on_islands(const RunPlan& plan) {
  const Index ranks = plan.layout.islands;
  constexpr Index kEnoughForEachVariable = 300;
  const Index each = plan.limits.evaluations / plan.layout.islands;
  if (ranks < 4 || each >= kEnoughForEachVariable * plan.problem->space.box().dimension()) {
    return "";
  }
  return fmt::format(
      "each of {} islands gets only {} evaluations; --islands 1 --population {}, whose batches the "
      "ranks share, usually finds more with them",
      plan.layout.islands, each, std::max(ranks, plan.layout.role(0).population));
}

void run(Call& call) {
  const Settings settings =
      call.arguments.empty() ? call.flags : call.with_study_file(call.arguments[0]);
  const bool json = settings.flag("json");
  Terminal& terminal = call.terminal;
  terminal.reserve_output();
  if (settings.flag("quiet")) terminal.hide_progress();
  terminal.print_so_far = [&terminal, json](const Journal& journal) {
    print_results(terminal, journal, json);
  };

  const auto options = from_settings<StudyOptions>(settings);
  Job job(call.runtime, options.output, Job::Kind::kStudy, true);
  Study study(job, options);
  if (call.runtime.is_root() && study.has_programs() && !job.finished_before()) {
    const bool spread = study.islands_follow_ranks() && !settings.flag("quiet");
    for (const std::string& advice :
         {advise_on_binding(), spread ? advise_on_islands(study.first_plan()) : ""}) {
      if (!advice.empty()) terminal.note(advice);
    }
  }
  const std::vector<ActivityTimes> ranks = study.run();

  job.with_store([&](CheckpointStore& store) {
    const Journal& journal = store.journal();
    const Fruitless fruitless = print_results(terminal, journal, json);
    if (!json) terminal.print(describe_time(ranks));
    if (!json && !store.output().empty()) {
      terminal.print("saved in " + printable(store.output().string()) + '\n');
    }
    if (study.islands_follow_ranks()) {
      terminal.note(fmt::format(
          "one island on each rank; --islands {} repeats this run on any number of ranks",
          *study.options().search.islands));
    }
    const std::string advice = advise_on_idleness(ranks, study.options(), journal.study().runs);
    if (!advice.empty()) terminal.note(advice);
    if (fruitless.runs > 0) fail_for(fruitless, journal);
  });
}

}  // namespace

Command run_command() {
  static const Options options =
      under_headings({{"", options_of<StudyOptions>()}, {"Output", console_options()}});
  return {
      "run",
      "search for the best point of a function, once or as a study",
      "STUDY.toml",
      0,
      1,
      options,
      "  skerry run --problem rastrigin --shift --dimension 30 --evaluations 1e6\n"
      "  mpirun -np 4 skerry run --problem ackley --algorithm etlbo --islands 8 --output run.h5\n"
      "  skerry run --problem bbob:1-24 --algorithm de,cmaes --runs 15 --output study.h5\n"
      "  skerry run study.toml --output study.h5 --resume\n"
      "Every flag is also a key in the study file, and overrides it.",
      run,
      true};
}

}  // namespace skerry
