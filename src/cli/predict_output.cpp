#include "cli/predict_output.hpp"

#include <algorithm>
#include <cmath>
#include <iostream>

#include "cli/format.hpp"
#include "cli/json.hpp"
#include "skerry/core/errors.hpp"

namespace skerry {

PredictOutput::PredictOutput(const Call& call, const SoftSensor& model, CsvStyle style)
    : call_(call),
      model_(model),
      added_(
          std::span(kPredictedColumns).first(model.imputer && !model.map.inputs.empty() ? 5 : 4)) {
  if (const auto output = call.flags.text("output")) {
    file_.open(staged_.emplace(*output).path(), std::ios::binary);
    csv_.emplace(file_, style);
  } else if (!call.flags.flag("json")) {
    csv_.emplace(std::cout, style);
  }
}

// A column that has the name of one of ours, as from an earlier prediction, is renamed.
void PredictOutput::header(const TableReader& reader) {
  if (!csv_) return;
  const auto& names = reader.header().named ? reader.header_cells() : reader.header().names;
  const auto is_ours = [this](const std::string& name) {
    return std::ranges::count(added_, name) > 0;
  };
  if (!reader.typed_header().empty() && std::ranges::none_of(names, is_ours)) {
    csv_->spelt(reader.typed_header());
    return end_header();
  }
  for (const std::string& name : names) {
    std::string unique = name;
    while (is_ours(name) && std::ranges::count(names, unique) > 0) unique.insert(0, kEarlier);
    csv_->text(unique);
  }
  end_header();
}

void PredictOutput::end_header() {
  for (const char* name : added_) csv_->text(name);
  csv_->end_row();
}

void PredictOutput::hold(const TableReader& reader) {
  if (csv_) {
    const std::string_view typed = reader.typed_row();
    if (typed.empty()) csv_->spell(reader.cells(), spelt_);
    texts_ += typed.empty() ? spelt_ : typed;
  }
  held_.push_back({texts_.size(), reader.is_summary()});
}

void PredictOutput::answer(std::span<const Prediction> answers, CsvStyle style) {
  if (csv_) csv_->set_decimal(style.decimal);  // live input may show it only now
  std::size_t start = 0;
  auto next = answers.begin();
  for (const auto [end, is_summary] : held_) {
    write(std::string_view(texts_).substr(start, end - start), is_summary ? Prediction() : *next++);
    summaries_ += static_cast<Index>(is_summary);
    start = end;
  }
  held_.clear();
  texts_.clear();
}

void PredictOutput::write(std::string_view cells, const Prediction& answer) {
  const bool gap = std::isnan(answer.value);
  const std::array<double, kPredictedColumns.size()> values{
      answer.value, answer.lower, answer.upper, gap ? kNaN : static_cast<double>(answer.outside),
      gap ? kNaN : static_cast<double>(answer.missing)};
  ++rows_;
  gaps_ += static_cast<Index>(gap);
  outside_ += static_cast<Index>(answer.outside);
  estimated_ += static_cast<Index>(answer.missing > 0);
  if (!csv_) {
    for (std::size_t c = 0; c < added_.size(); ++c) columns_[c].push_back(values[c]);
    return;
  }
  csv_->spelt(cells);
  for (std::size_t c = 0; c < added_.size(); ++c) csv_->number(values[c]);
  csv_->end_row();
}

void PredictOutput::flush(const Predictor& predictor) {
  if (csv_ && !staged_ && !std::cout.flush()) fail("cannot write to standard output");
  tell_of_drift(predictor);
}

void PredictOutput::tell_of_drift(const Predictor& predictor) {
  const std::optional<Drift> drift = predictor.monitor().drift();
  if (!drift || call_.flags.flag("adapt") || std::exchange(told_of_drift_, true)) return;
  call_.terminal.note(fmt::format(
      "the model has drifted: only {:.0f}% of the last {} of {} lie in their 90% intervals, and on "
      "average they are {:.3g} {} the predictions; --adapt follows them, or fit it again",
      100.0 * drift->coverage, counted(drift->measurements, "measurement"), model_.map.target,
      std::abs(drift->bias), drift->bias > 0.0 ? "above" : "below"));
}

void PredictOutput::close(const Predictor& predictor) {
  finish(predictor.monitor().drift());
  tell_of_drift(predictor);
  if (call_.flags.flag("adapt") && predictor.monitor().measurements() == 0) {
    call_.terminal.note("--adapt found no measurement of " + model_.map.target + " to learn from");
  }
  if (predictor.late_rows() > 0) {
    call_.terminal.note(fmt::format(
        "{} came after a later one or had come before, so nothing was learnt from them, and their "
        "lags may be lacking; only a file's rows are put in order of {}",
        counted(predictor.late_rows(), "row"), model_.map.time.column));
  }
}

void PredictOutput::forecast(std::span<const Prediction> answers) {
  if (csv_) {
    csv_->text("step");
    end_header();
  }
  for (const Prediction& answer : answers) write(std::to_string(rows_ + 1), answer);
  finish({});
}

void PredictOutput::finish(const std::optional<Drift>& drift) {
  if (staged_) {
    file_.close();
    if (!file_) fail("cannot write {}", call_.flags.show("output"));
    staged_->commit(call_.flags.flag("overwrite"));
  }
  gaps_ -= summaries_;
  if (!call_.flags.flag("json")) return remark();
  Json json = {{"target", model_.map.target},
               {"rows", rows_},
               {"gaps", gaps_},
               {"outside", outside_},
               {"estimated", estimated_}};
  if (drift) {
    json["drift"] = {{"measurements", drift->measurements},
                     {"coverage", drift->coverage},
                     {"bias", drift->bias}};
  }
  for (std::size_t c = 0; !csv_ && c < added_.size(); ++c) json[added_[c]] = columns_[c];
  call_.terminal.print(to_text(json) + '\n');
}

void PredictOutput::remark() const {
  const auto note = [this](Index count, std::string_view before, std::string_view after = "") {
    if (count == 0) return;
    call_.terminal.note(
        fmt::format("{} {} of {}{}", before, grouped(count), counted(rows_, "row"), after));
  };
  const bool lacks_start = model_.map.depth() > 0 && !call_.flags.flag("continues");
  note(gaps_, "no prediction for",
       lacks_start ? ", for want of a reading or of earlier rows; --continues takes those from the "
                     "training table"
                   : ", for want of a reading");
  if (summaries_ > 0) {
    call_.terminal.note(fmt::format("no prediction for {} of totals or other summaries",
                                    counted(summaries_, "row")));
  }
  note(estimated_, "missing inputs or new words were estimated in", ", whose intervals are wider");
  note(outside_, "outside the training range:");
}

}  // namespace skerry
