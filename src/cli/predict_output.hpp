#pragma once

#include <array>
#include <fstream>
#include <optional>

#include "cli/command.hpp"
#include "data/dataset.hpp"
#include "models/predictor.hpp"
#include "store/files.hpp"

namespace skerry {

// Writes each row with its answer as CSV, as JSON, or both, and then what is worth a remark.
class PredictOutput {
 public:
  PredictOutput(const Call& call, const SoftSensor& model, CsvStyle style);

  void header(const TableReader& reader);
  // Keeps the reader's row until its answer comes.
  void hold(const TableReader& reader);
  // For the rows that are held, but for those of totals.
  void answer(std::span<const Prediction> answers, CsvStyle style);
  // Passes on what has been written, and tells of drift as soon as it shows.
  void flush(const Predictor& predictor);
  void close(const Predictor& predictor);

  // All of the above, for the steps of a forecast.
  void forecast(std::span<const Prediction> answers);

 private:
  struct HeldRow {
    std::size_t end;  // of its text
    bool is_summary;
  };

  void end_header();
  void write(std::string_view cells, const Prediction& answer);
  void tell_of_drift(const Predictor& predictor);
  void finish(const std::optional<Drift>& drift);
  void remark() const;

  const Call& call_;
  const SoftSensor& model_;
  std::span<const char* const> added_;  // the names of our columns
  std::optional<StagedFile> staged_;
  std::ofstream file_;
  std::optional<CsvWriter> csv_;
  std::array<std::vector<double>, kPredictedColumns.size()> columns_;

  std::string texts_;
  std::string spelt_;
  std::vector<HeldRow> held_;

  Index rows_ = 0;
  Index gaps_ = 0;
  Index summaries_ = 0;
  Index outside_ = 0;
  Index estimated_ = 0;
  bool told_of_drift_ = false;
};

}  // namespace skerry
