#pragma once

#include <optional>
#include <vector>

#include "data/encoder.hpp"
#include "models/adapter.hpp"
#include "models/drift.hpp"
#include "models/soft_sensor.hpp"
#include "skerry/prediction.hpp"

namespace skerry {

// Applies a model to tables, each of which follows on from the one before. A table may be one row.
//
//   Predictor predictor(model, {.adapt = true});
//   const std::vector<Prediction> answers = predictor.predict(table);
class Predictor {
 public:
  // The model must outlive it.
  explicit Predictor(const SoftSensor& model, PredictOptions options = {});

  // Takes the rows in the order of their times. The answers are in the table's order.
  std::vector<Prediction> predict(const Table& table);
  // Takes the rows as they come. One that goes back in time has no lags, and is not adapted.
  std::vector<Prediction> predict_as_they_come(const Table& table);
  // The steps after the last row, for a model of a series alone.
  std::vector<Prediction> forecast(Index horizon);

  // The names of the columns that a table must have.
  std::vector<std::string> needed_columns() const;
  // The columns that it reads from such a table. Of the first `numeric`, it needs the numbers.
  struct Sources {
    std::vector<Index> columns;
    Index numeric = 0;
  };
  Sources sources(const TableHeader& header);
  // Whether an answer depends on earlier rows.
  bool is_sequential() const { return options_.adapt || model_->map.depth() > 0; }
  // Whether the answers to such a table depend on the order of its times.
  bool needs_time_order(const TableHeader& header) const;

  // How well the answers so far have met the tables' own measurements.
  const DriftMonitor& monitor() const { return monitor_; }
  // The rows that came after a later one, or that a restored state had seen already.
  Index late_rows() const { return late_rows_; }

  // All that it remembers of earlier rows, for another Predictor of this model to go on from.
  Bytes state() const;
  void restore(std::string_view state);

 private:
  struct Batch;

  bool needs_target() const { return options_.adapt || model_->map.lags > 0; }
  std::vector<double> times_of(const Table& table, bool whole);
  std::vector<Prediction> answer(const Table& table, std::span<const double> times,
                                 std::span<const Index> order);
  void take_row(const Table& table, Index row, double time, Batch& batch, Prediction& answer);
  void finish(Batch& batch, std::vector<Prediction>& answers);

  const SoftSensor* model_;
  PredictOptions options_;
  DateOrder dates_;
  Encoder encoder_;
  Encoder repeats_;                 // for the rows that a restored state has seen already
  std::vector<std::string> names_;  // of the columns that the encoders were last shown
  Adapter adapter_;
  DriftMonitor monitor_;
  double floor_;
  double seen_until_ = kNaN;  // the time of a restored state
  Index late_rows_ = 0;
};

}  // namespace skerry
