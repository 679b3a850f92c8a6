#include "cli/command.hpp"
#include "cli/fit_report.hpp"
#include "cli/format.hpp"
#include "cli/run_report.hpp"
#include "skerry/core/errors.hpp"
#include "store/model_file.hpp"

namespace skerry {
namespace {

void show_unfinished(Call& call, const Path& path, const Journal& journal) {
  const bool json = call.flags.flag("json");
  if (journal.study().holds_results) {
    const auto study = from_record<StudyOptions>(journal.study().toml, path);
    (json ? print_runs_as_json : print_summary)(call.terminal, runs_in(journal, json), study);
  } else if (json) {
    print_unfinished_fit_as_json(call.terminal, journal);
  }
  if (json) return;
  call.terminal.print(
      fmt::format("{} is unfinished: {}\nunless its job is still running, --resume continues it\n",
                  printable(path.string()), describe_progress(journal)));
}

void show_results(Call& call, const Path& path) {
  const bool json = call.flags.flag("json");
  ResultsReader results(path);
  const StudyHeader study = results.study();
  Index finished = 0;
  const RunSource runs = [&](const auto& visit) {
    while (const auto run = results.next(reads_log(study, json))) {
      finished += run->record.finished() ? 1 : 0;
      visit(*run);
    }
  };
  const auto settings = from_record<StudyOptions>(study.toml, path);
  if (json) return print_runs_as_json(call.terminal, runs, settings);

  print_summary(call.terminal, runs, settings);
  call.terminal.print(describe_time(results.ranks()));
  if (finished < study.runs) {
    call.terminal.print(fmt::format("unfinished: {} of {} done; --resume continues it\n",
                                    grouped(finished), counted(study.runs, "run")));
  }
}

void show(Call& call) {
  const Path path = call.arguments[0];
  if (const auto journal = Journal::beside(path)) return show_unfinished(call, path, *journal);
  if (!is_model_file(path)) return show_results(call, path);
  print_fit(call.terminal, {read_model(path), read_fit_report(path)}, call.flags.flag("json"));
}

}  // namespace

Command show_command() {
  static const Options options = {console_options()[0]};
  return {"show",  "summarise a file, or tell how far its job has come", "FILE.h5", 1, 1,
          options, "  skerry show run.h5\n  skerry show run.h5 --json",  show};
}

}  // namespace skerry
