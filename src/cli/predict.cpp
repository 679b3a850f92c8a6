#include <algorithm>
#include <cmath>

#include "cli/command.hpp"
#include "cli/format.hpp"
#include "cli/predict_output.hpp"
#include "config/declarations.hpp"
#include "core/text.hpp"
#include "models/predictor.hpp"
#include "skerry/core/errors.hpp"
#include "store/model_file.hpp"

namespace skerry {
namespace {

using enum Option::Type;
using enum Option::Count;

constexpr Index kRowsAtOnce = 1920;
constexpr Index kCellsAtOnce = 1'000'000;
constexpr double kFarthestHorizon = 1e6;
// Saving waits for the disk, so it is done in a pause of the input, or else after this long.
constexpr double kPause = 0.003;
constexpr double kLongestUnsaved = 10.0;

// Passes a table's rows through a predictor, some at a time.
class Feed {
 public:
  // Without an output, the rows only give a forecast its start.
  Feed(const Call& call, const SoftSensor& model, Predictor& predictor, bool writes)
      : call_(call),
        model_(model),
        predictor_(predictor),
        live_(writes && call.arguments[1] == "-"),
        reader_(call.arguments[1], from_settings<TableOptions>(call.flags), live_input()),
        sources_(predictor.sources(reader_.header())) {
    rows_.header = reader_.header();
    rows_.columns.resize(rows_.header.names.size());
    if (predictor.is_sequential() && model.map.time && !model.map.time.is_in(rows_.header)) {
      call.terminal.note(fmt::format(
          "{} has no column \"{}\", so its rows are taken as oldest first, without gaps",
          rows_.header.source, join(model.map.time.columns(), "\" or \"")));
    }
    if (writes) output_.emplace(call, model, reader_.style()).header(reader_);
  }

  void run() {
    // It takes all the rows to put them in order, or to tell day from month.
    const bool holds_all =
        !live_ && (predictor_.needs_time_order(rows_.header) || model_.map.uses_calendar());
    const Index capacity =
        std::clamp<Index>(kCellsAtOnce / std::ssize(rows_.columns), 1, kRowsAtOnce);
    while (reader_.next()) {
      if (output_) output_->hold(reader_);
      if (!reader_.is_summary()) reader_.append_row(rows_, sources_.columns, sources_.numeric);
      if (!holds_all && rows_.rows() >= capacity) answer_rows();
    }
    answer_rows();
    if (output_) output_->close(predictor_);
    save_state();
  }

 private:
  std::optional<LiveInput> live_input() {
    if (!live_) return std::nullopt;
    return LiveInput{predictor_.needed_columns(), [this] {
                       answer_rows();
                       if (!reader_.await_input(kPause)) save_state();
                     }};
  }

  void answer_rows() {
    const auto answers = live_ ? predictor_.predict_as_they_come(rows_) : predictor_.predict(rows_);
    unsaved_ = unsaved_ || rows_.rows() > 0;
    rows_.keep_rows({});
    if (output_) output_->answer(answers, reader_.style());
    if (!live_) return;
    output_->flush(predictor_);
    if (now() > saved_at_ + kLongestUnsaved) save_state();
  }

  void save_state() {
    const auto path = call_.flags.text("state");
    if (path && std::exchange(unsaved_, false)) write_state(*path, model_, predictor_.state());
    saved_at_ = now();
  }

  const Call& call_;
  const SoftSensor& model_;
  Predictor& predictor_;
  bool live_;
  TableReader reader_;
  Predictor::Sources sources_;
  Table rows_;
  std::optional<PredictOutput> output_;
  bool unsaved_ = false;
  double saved_at_ = now();
};

void restore_state(const Settings& flags, const SoftSensor& model, Predictor& predictor) {
  const auto path = flags.text("state");
  if (!path) return;
  if (flags.text("output") == path) refuse("--state and --output name the same file");
  check_output(*path, true);
  if (std::filesystem::exists(*path)) predictor.restore(read_state(*path, model));
}

void predict(Call& call) {
  const Settings& flags = call.flags;
  if (const auto output = flags.text("output")) check_output(*output, flags.flag("overwrite"));
  const SoftSensor model = read_model(call.arguments[0]);
  const bool has_table = call.arguments.size() > 1;
  const auto horizon = flags.integer("horizon");
  if (!has_table && !horizon) {
    refuse("a table is missing: skerry predict MODEL.h5 DATA.csv, or --horizon H");
  }
  if (horizon && flags.flag("adapt")) {
    refuse("--adapt does not apply to --horizon, whose steps have no measurements");
  }
  Predictor predictor(model, {.continues = flags.flag("continues") || !has_table,
                              .adapt = flags.flag("adapt"),
                              .dates = flags.text("dates").value_or("")});
  restore_state(flags, model, predictor);
  if (horizon) predictor.forecast(0);  // refuses a model with inputs, before the table is read
  if (has_table) Feed(call, model, predictor, !horizon).run();
  if (!horizon) return;
  const std::vector<Prediction> answers = predictor.forecast(*horizon);
  PredictOutput(call, model, {}).forecast(answers);
}

}  // namespace

Command predict_command() {
  static const Options options = under_headings({
      {"Table", options_of<TableOptions>()},
      {"Table", {{"dates", kText, kOne, "ORDER", kDatesHelp}}},
      {"Logs and series",
       {{"adapt", kFlag, kOne, "",
         "follow drift, by the measurements of the target in earlier rows"},
        {"state", kText, kOne, "STATE.h5",
         "go on from the rows that this file remembers, if it exists, and keep it up to date"},
        {"continues", kFlag, kOne, "",
         "DATA.csv follows on from the training table, which gives its first lags"},
        {"horizon", kInteger, kOne, "H",
         "forecast H steps past the end of DATA.csv, or of the training table",
         closed(1, kFarthestHorizon)}}},
      {"Output",
       {{"output", kText, kOne, "OUT.csv", "where the table goes (default: standard output)"},
        {"overwrite", kFlag, kOne, "", "replace the output if it exists"},
        console_options()[0]}},
  });
  return {"predict",
          "add a model's predictions and their 90% intervals to a table",
          "MODEL.h5 DATA.csv",
          1,
          2,
          options,
          "  skerry predict nox.h5 today.csv --output today-nox.csv\n"
          "  tail -n +1 -f plant.csv | skerry predict nox.h5 - --adapt --state nox-state.h5\n"
          "  skerry predict demand.h5 --horizon 4",
          predict};
}

}  // namespace skerry
