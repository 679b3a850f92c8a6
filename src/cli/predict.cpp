#include <algorithm>
#include <cmath>
#include <fstream>
#include <iostream>

#include "cli/command.hpp"
#include "cli/format.hpp"
#include "cli/json.hpp"
#include "data/dataset.hpp"
#include "data/lags.hpp"
#include "fit/fit.hpp"
#include "skerry/core/errors.hpp"
#include "store/model_file.hpp"

namespace skerry {
namespace {

using enum Option::Type;
using enum Option::Count;

constexpr Index kRowsAtOnce = 1920;
constexpr Index kCellsAtOnce = 1'000'000;
constexpr double kFarthestHorizon = 1e6;

// NaN where the row has a gap.
struct Answer {
  double value = kNaN;
  double margin = kNaN;
  bool outside = false;
  bool summary = false;  // the row holds totals or the like, and gets no answer
};

// Writes each row with its answer as CSV, as JSON, or both, and counts them.
class Sink {
 public:
  Sink(const Call& call, CsvStyle style) : call_(call), json_(call.flags.flag("json")) {
    if (const auto output = call.flags.text("output")) {
      file_.open(staged_.emplace(*output).path(), std::ios::binary);
      csv_.emplace(file_, style);
    } else if (!json_) {
      csv_.emplace(std::cout, style);
    }
  }

  // A column that has the name of one of ours, as from an earlier prediction, is renamed.
  void header(std::vector<std::string> names) {
    if (!csv_) return;
    for (const std::string& name : names) {
      std::string unique = name;
      if (std::ranges::count(kPredictedColumns, name) > 0) {
        while (std::ranges::count(names, unique) > 0) unique.insert(0, kEarlier);
      }
      csv_->text(unique);
    }
    for (const char* name : kPredictedColumns) csv_->text(name);
    csv_->end_row();
  }

  // A row's own cells, as row() takes them.
  void spell(std::span<const std::string_view> cells, std::string& text) const {
    if (csv_) csv_->spell(cells, text);
  }

  void row(std::string_view text, Answer answer) {
    const bool gap = std::isnan(answer.value);
    const std::array<double, 4> added{answer.value, answer.value - answer.margin,
                                      answer.value + answer.margin,
                                      gap ? kNaN : static_cast<double>(answer.outside)};
    ++rows_;
    gaps_ += static_cast<Index>(gap && !answer.summary);
    summaries_ += static_cast<Index>(answer.summary);
    outside_ += static_cast<Index>(answer.outside);
    if (!csv_) {
      for (std::size_t c = 0; c < added.size(); ++c) columns_[c].push_back(added[c]);
      return;
    }
    csv_->spelt(text);
    for (const double value : added) csv_->number(value);
    csv_->end_row();
  }

  void close(const Model& model) {
    if (staged_) {
      file_.close();
      if (!file_) fail("cannot write {}", call_.flags.show("output"));
      staged_->commit(call_.flags.flag("overwrite"));
    }
    if (json_) {
      Json json = {
          {"target", model.target}, {"rows", rows_}, {"gaps", gaps_}, {"outside", outside_}};
      for (std::size_t c = 0; !csv_ && c < columns_.size(); ++c) {
        json[kPredictedColumns[c]] = columns_[c];
      }
      return call_.terminal.print(to_text(json) + '\n');
    }
    if (gaps_ > 0) {
      const bool lacks_start = model.lags > 0 && !call_.flags.flag("continues");
      call_.terminal.note(fmt::format(
          "no prediction for {} of {}, for want of a reading{}", grouped(gaps_),
          counted(rows_, "row"),
          lacks_start ? " or of earlier rows; --continues takes those from the training table"
                      : ""));
    }
    if (summaries_ > 0) {
      call_.terminal.note(fmt::format("no prediction for {} of totals or other summaries",
                                      counted(summaries_, "row")));
    }
    if (outside_ > 0) {
      call_.terminal.note(fmt::format("outside the training range: {} of {}", grouped(outside_),
                                      counted(rows_, "row")));
    }
  }

 private:
  const Call& call_;
  bool json_;
  std::optional<StagedFile> staged_;
  std::ofstream file_;
  std::optional<CsvWriter> csv_;
  std::array<std::vector<double>, kPredictedColumns.size()> columns_;
  Index rows_ = 0;
  Index gaps_ = 0;
  Index summaries_ = 0;
  Index outside_ = 0;
};

// Moves a table's rows through a model's window.
class Feed {
 public:
  Feed(const Call& call, const Model& model, Window& window)
      : reader_(call.arguments[1], from_settings<TableOptions>(call.flags)), window_(window) {
    const auto require = [&](const std::string& name, Index feature) {
      const auto is_state = [](double value) { return value == 0.0 || value == 1.0; };
      sources_.push_back({reader_.header().require(name, ", which the model needs"),
                          is_state(model.least[feature]) && is_state(model.median[feature]) &&
                              is_state(model.greatest[feature])});
    };
    const Index inputs = std::ssize(model.inputs);
    if (model.lags > 0) require(model.target, inputs);
    for (Index j = 0; j < inputs; ++j) require(model.inputs[j], j);
    row_.assign(inputs + 1, kNaN);
  }

  const TableReader& reader() const { return reader_; }

  // A row of totals leaves the window as it is.
  bool next() {
    if (!reader_.next()) return false;
    if (reader_.is_summary()) return true;
    std::ranges::transform(sources_, row_.end() - std::ssize(sources_), [this](Source source) {
      const double value = reader_.number(source.column);
      return std::isnan(value) && source.is_switch ? reader_.switch_state(source.column) : value;
    });
    window_.push(row_);
    return true;
  }

 private:
  struct Source {
    Index column;
    bool is_switch;  // elsewhere "OFF" is a gap
  };

  TableReader reader_;
  Window& window_;
  std::vector<Source> sources_;
  std::vector<double> row_;
};

void predict_table(const Call& call, const Model& model, Window& window) {
  Feed feed(call, model, window);
  const TableReader& reader = feed.reader();
  Sink sink(call, reader.style());
  sink.header(reader.header().named ? reader.header_cells() : reader.header().names);

  const Index capacity =
      std::clamp<Index>(kCellsAtOnce / std::ssize(reader.header().names), 1, kRowsAtOnce);
  std::vector<std::string> texts(capacity);
  std::vector<Answer> answers(capacity);
  Matrix x(model.features(), capacity);
  for (Index count = capacity; count == capacity;) {
    for (count = 0; count < capacity && feed.next(); ++count) {
      sink.spell(reader.cells(), texts[count]);
      const bool complete = !reader.is_summary() && window.complete();
      const std::span<const double> features = complete ? window.features() : model.median;
      for (Index j = 0; j < x.rows(); ++j) x(j, count) = features[j];
      answers[count] = {complete ? 0.0 : kNaN, kNaN, !model.within_range(features),
                        reader.is_summary()};
    }
    const Predictions predictions = model.predict(x.all().strip(0, count));
    for (Index s = 0; s < count; ++s) {
      Answer& answer = answers[s];
      if (!std::isnan(answer.value)) {
        answer = {predictions.values[s], predictions.margins[s], answer.outside};
      }
      sink.row(texts[s], answer);
    }
  }
  sink.close(model);
}

// Each forecast becomes the next one's latest value. The errors add up as in a random walk.
void forecast(const Call& call, const Model& model, Window& window, Index horizon) {
  if (call.arguments.size() > 1) {
    for (Feed feed(call, model, window); feed.next();) {
    }
  }
  Sink sink(call, {});
  double squared_margin = 0.0;
  for (Index step = 1; step <= horizon; ++step) {
    window.push(std::array{kNaN});
    if (!window.complete()) {
      refuse("a forecast needs the last {} of {} without a gap", counted(model.lags, "value"),
             model.target);
    }
    if (step == 1) sink.header({"step"});
    const Predictions next = model.predict(Matrix(model.features(), 1, window.features()));
    squared_margin += next.margins[0] * next.margins[0];
    sink.row(std::to_string(step),
             {next.values[0], std::sqrt(squared_margin), !model.within_range(window.features())});
    window.target() = next.values[0];
  }
  sink.close(model);
}

void predict(Call& call) {
  const Settings& flags = call.flags;
  if (const auto output = flags.text("output")) check_output(*output, flags.flag("overwrite"));
  const Model model = read_model(call.arguments[0]);
  const bool has_table = call.arguments.size() > 1;
  Window window(std::ssize(model.inputs), model.lags);
  if (flags.flag("continues") || !has_table) window.restore(model.history);

  if (const auto horizon = flags.integer("horizon")) {
    if (!model.inputs.empty()) {
      refuse(
          "--horizon needs a model of a series alone, but this one also needs future values of "
          "{}; fit it with --lags and --ignore",
          model.inputs[model.table_order[0]]);
    }
    return forecast(call, model, window, *horizon);
  }
  if (!has_table) refuse("a table is missing: skerry predict MODEL.h5 DATA.csv, or --horizon H");
  predict_table(call, model, window);
}

}  // namespace

Command predict_command() {
  static const Options options = under_headings({
      {"Table", options_of<TableOptions>()},
      {"Series",
       {{"continues", kFlag, kOne, "",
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
          "  skerry predict demand.h5 --horizon 4",
          false,
          predict};
}

}  // namespace skerry
