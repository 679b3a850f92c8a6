#include "cli/command.hpp"
#include "cli/format.hpp"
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

Fruitless print_results(Terminal& terminal, const Ledger& ledger, bool json) {
  Fruitless fruitless;
  const RunSource runs = [&](const auto& visit) {
    runs_in(ledger, json)([&](const StoredRun& stored) {
      const RunRecord& run = stored.record;
      if (run.x.empty()) fruitless = {fruitless.runs + 1, fruitless.evaluations + run.evaluations};
      visit(stored);
    });
  };
  const auto study = from_record<StudyOptions>(ledger.study().toml, "the study");
  (json ? print_runs_as_json : print_summary)(terminal, runs, study);
  return fruitless;
}

[[noreturn]] void fail_for(Fruitless fruitless, const Ledger& ledger) {
  fail("all {} failed{}{}", counted(fruitless.evaluations, "evaluation"),
       ledger.finished_runs() > 1 ? " in " + counted(fruitless.runs, "run") : "",
       ledger.first_failure().empty() ? "" : "; the first: " + ledger.first_failure());
}

void run(Call& call) {
  const Settings settings =
      call.arguments.empty() ? call.flags : call.with_study_file(call.arguments[0]);
  const bool json = settings.flag("json");
  Terminal& terminal = call.terminal;
  terminal.reserve_output();
  if (settings.flag("quiet")) terminal.hide_progress();
  terminal.print_so_far = [&terminal, json](const Ledger& ledger) {
    print_results(terminal, ledger, json);
  };

  const auto options = from_settings<StudyOptions>(settings);
  Job job(call.session, options.output, true);
  const StudyOutcome outcome = run_study(call.session, job, options);

  job.with_vault([&](Vault& vault) {
    const Ledger& ledger = vault.ledger();
    const Fruitless fruitless = print_results(terminal, ledger, json);
    if (!json) terminal.print(describe_time(outcome.ranks));
    if (!json && !vault.output().empty()) {
      terminal.print("saved in " + printable(vault.output().string()) + '\n');
    }
    if (outcome.islands_follow_ranks) {
      terminal.note(fmt::format(
          "one island on each rank; --islands {} repeats this run on any number of ranks",
          *outcome.options.search.islands));
    }
    const std::string advice =
        advise_on_idleness(outcome.ranks, outcome.options, ledger.study().runs);
    if (!advice.empty()) terminal.note(advice);
    if (fruitless.runs > 0) fail_for(fruitless, ledger);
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
      true,
      run};
}

}  // namespace skerry
