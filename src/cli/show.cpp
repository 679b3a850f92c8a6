#include <fcntl.h>

#include "command.hpp"
#include "fit_report.hpp"
#include "format.hpp"
#include "json.hpp"
#include "run_report.hpp"
#include "skerry/core/errors.hpp"
#include "skerry/store/model_file.hpp"
#include "skerry/study/study.hpp"

namespace skerry {
namespace {

// A job that is running, or was stopped, has a journal that is ahead of its output.
std::optional<Ledger> read_journal(const Path& output) {
  try {
    return Ledger::from_journal(File(journal_path(output), O_RDONLY));
  } catch (const InputError&) {
    throw;
  } catch (const std::runtime_error&) {
    return std::nullopt;  // there is none, or its job has just finished
  }
}

void show_unfinished(Call& call, const Path& path, const Ledger& ledger) {
  if (call.flags.flag("json") && is_fit_study(ledger.study().toml)) {
    const Json progress = {{"stopped", "unfinished"},
                           {"done", ledger.finished_runs()},
                           {"tasks", ledger.study().runs}};
    return call.terminal.print(to_text(progress) + '\n');
  }
  if (call.flags.flag("json")) {
    return print_runs_as_json(
        call.terminal, runs_in(ledger),
        Settings::from_toml(study_options(), ledger.study().toml, path.string()));
  }
  call.terminal.print(
      fmt::format("{} is unfinished: {}\n", printable(path.string()), describe_progress(ledger)));
  call.terminal.print("unless its job is still running, --resume continues it\n");
}

void show_results(Call& call, const Path& path) {
  ResultsReader results(path);
  Index finished = 0;
  const RunSource runs = [&](const auto& visit) {
    while (const auto run = results.next(false)) {
      finished += run->record.finished() ? 1 : 0;
      visit(run->record);
    }
  };
  const StudyHeader study = results.study();
  const Settings settings = Settings::from_toml(study_options(), study.toml, path.string());
  if (call.flags.flag("json")) return print_runs_as_json(call.terminal, runs, settings);

  print_summary(call.terminal, runs, settings);
  call.terminal.print(describe_time(results.ranks()));
  if (finished < study.runs) {
    call.terminal.print(fmt::format("unfinished: {} of {} done; --resume continues it\n",
                                    grouped(finished), counted(study.runs, "run")));
  }
}

void show(Call& call) {
  const Path path = call.arguments[0];
  if (const auto ledger = read_journal(path)) return show_unfinished(call, path, *ledger);
  if (!is_model_file(path)) return show_results(call, path);
  print_fit(call.terminal, {read_model(path), read_fit_report(path)}, call.flags.flag("json"));
}

}  // namespace

Command show_command() {
  static const Options options = {console_options()[0]};
  return {"show",  "summarise a file, or tell how far its job has come", "FILE.h5", 1,   1,
          options, "  skerry show run.h5\n  skerry show run.h5 --json",  false,     show};
}

}  // namespace skerry
