#include "config/declarations.hpp"
#include "fit/preparation.hpp"
#include "fit/trainer.hpp"
#include "runtime/job.hpp"
#include "store/model_file.hpp"

namespace skerry {

std::optional<Fit> run_fit(Job& job, FitOptions options, std::optional<FitTables> tables,
                           bool for_every_rank) {
  const std::string output = options.output.path.value_or("");
  Runtime& runtime = job.runtime();
  std::string record = job.stored_record();
  if (job.finished_before() && runtime.is_root()) record = read_fit_report(output).study;
  runtime.ranks().from_first(record);
  std::optional<FitOptions> stored;
  if (!record.empty()) stored = from_record<FitOptions>(record, output);
  options.search.seed = options.search.seed.value_or(1);
  // A stored fit goes on as it began, even one from before there was any screening.
  options.screened = stored ? stored->screened : !options.as_is;
  options.read_as_logs = !stored || stored->read_as_logs;

  Dataset data;
  if (runtime.is_root()) {
    data = prepare_dataset(tables ? std::move(*tables) : read_tables(options), options);
  }
  runtime.ranks().from_first(data);
  options.tables_checksum = checksum(data);
  const auto cv =
      std::make_shared<const CrossValidation>(plan_validation(std::move(data), options));
  const Trainer trainer(cv, options.search);
  const std::vector<RunPlan> plans = trainer.plans(runtime.mailbox().ranks_on_node());
  const Index runs = std::ssize(plans) + cv->fits();
  if (const auto changed = stored ? first_difference(*stored, options) : std::nullopt) {
    refuse("cannot resume {}: {} was {}, and is now {}", output, changed->name, changed->before,
           changed->after);
  }
  job.begin({to_record(options), runs, runs});

  std::optional<Fit> fit;
  const bool wanted = for_every_rank || runtime.is_root();
  if (job.finished_before()) {
    if (wanted) fit = Fit{read_model(output), read_fit_report(output)};
  } else {
    const std::vector<RunRecord> searches = job.run(plans);
    std::vector<FoldResult> results;
    for (const Bytes& bytes :
         job.map(cv->fits(), [&](Index t) { return to_bytes(trainer.run(t, searches)); })) {
      results.push_back(from_bytes<FoldResult>(bytes));
    }
    double seconds = 0.0;
    job.with_store([&](CheckpointStore& store) { seconds = store.seconds(); });
    runtime.ranks().from_first(seconds);
    if (wanted) {
      fit = select_model(*cv, std::move(results));
      fit->report.seconds = seconds;
      fit->report.study = to_record(options);
      describe(*cv, options, *fit);
    }
  }
  job.with_store([&](CheckpointStore& store) {
    store.finish([&](const Path& path, bool may_replace) {
      write_model(path, fit->model, fit->report, may_replace);
    });
  });
  return fit;
}

}  // namespace skerry
