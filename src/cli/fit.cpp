#include "cli/command.hpp"
#include "cli/fit_report.hpp"
#include "cli/format.hpp"
#include "cli/run_report.hpp"
#include "runtime/job.hpp"
#include "skerry/core/errors.hpp"

namespace skerry {
namespace {

Settings with_study(const Call& call, const Path& study) {
  Settings settings = call.with_study_file(study.string());
  // The file's test rows belong to its own training table.
  if (call.flags.has("train") && !call.flags.has("test")) settings.erase("test");
  if (call.flags.has("inputs") && !call.flags.has("ignore")) settings.erase("ignore");
  if (call.flags.has("ignore") && !call.flags.has("inputs")) settings.erase("inputs");
  for (const char* table : {"train", "test"}) {
    if (!settings.has(table) || call.flags.has(table)) continue;
    const Path beside = study.parent_path() / settings.text(table).value_or("");
    settings.set(table, {beside.string()}, settings.where(table));
  }
  return settings;
}

Settings fit_settings(const Call& call) {
  const std::string& argument = call.arguments[0];
  if (Path(argument).extension() == ".toml") return with_study(call, argument);
  if (call.flags.has("train")) refuse("--train is for study files; {} is the table", argument);
  Settings settings = call.flags;
  settings.set("train", {argument}, "the table");
  return settings;
}

void fit(Call& call) {
  const Settings settings = fit_settings(call);
  const std::string output = settings.text("output").value_or("");
  for (const char* table : {"train", "test"}) {
    std::error_code absent;
    if (std::filesystem::equivalent(output, settings.text(table).value_or(""), absent)) {
      refuse("--output would replace the table {}", output);
    }
  }
  if (settings.flag("quiet")) call.terminal.hide_progress();
  if (settings.flag("json")) {
    call.terminal.print_so_far = [&terminal = call.terminal](const Journal& journal) {
      print_unfinished_fit_as_json(terminal, journal);
    };
  }

  const auto options = from_settings<FitOptions>(settings);
  Job job(call.runtime, options.output, Job::Kind::kFit, true);
  const std::optional<Fit> fitted = run_fit(job, options);
  if (!fitted) return;
  print_fit(call.terminal, *fitted, settings.flag("json"));
  if (settings.flag("json")) return;
  job.with_store([&](CheckpointStore& store) {
    call.terminal.print(store.output().empty()
                            ? "not saved; --output MODEL.h5 keeps the model\n"
                            : "saved in " + printable(store.output().string()) + '\n');
  });
}

}  // namespace

Command fit_command() {
  static const Options options =
      under_headings({{"", options_of<FitOptions>()}, {"Output", console_options()}});
  return {"fit",
          "fit a soft sensor: a model that predicts one column of a table from the others",
          "TRAIN.csv|STUDY.toml",
          1,
          1,
          options,
          "  skerry fit plant.csv --target NOx --output nox.h5\n"
          "  skerry fit log.csv --target butane --lags 4 --missing=-200 --output butane.h5\n"
          "  mpirun -np 6 skerry fit train.csv --test test.csv --target NOx --model elm \\\n"
          "      --algorithm cg-tlbo,etlbo --output nox.h5\n"
          "Every flag is also a key in the study file, and overrides it.",
          fit,
          true};
}

}  // namespace skerry
