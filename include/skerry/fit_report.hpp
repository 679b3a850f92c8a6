#pragma once

#include <array>
#include <span>
#include <string>
#include <vector>

#include "skerry/core/types.hpp"

namespace skerry {

// With e = measured - predicted. NaN where a measure has no meaning.
struct Errors {
  double rmse = kNaN;
  double mae = kNaN;
  double mape = kNaN;  // 100 mean |e / measured|, unless a measured value is 0
  double max = kNaN;
  double r2 = kNaN;

  static Errors of(std::span<const double> measured, std::span<const double> predicted);
};

struct NamedMeasure {
  const char* name;
  double Errors::*value;
};
inline constexpr std::array<NamedMeasure, 5> kMeasures{{{"rmse", &Errors::rmse},
                                                        {"mae", &Errors::mae},
                                                        {"mape", &Errors::mape},
                                                        {"max", &Errors::max},
                                                        {"r2", &Errors::r2}}};

enum RowSet { kTrainRows, kValidationRows, kTestRows };
inline constexpr std::array kRowSetNames{"train", "validation", "test"};

// The model's predictions for some rows of a table, with their 90% intervals.
struct PredictedRows {
  std::vector<Index> rows;
  std::vector<double> measured;
  std::vector<double> predicted;
  std::vector<double> lower;
  std::vector<double> upper;
  std::vector<double> times;  // as the model's time column has them; empty if there is none

  // The share of the measured values within their intervals.
  double coverage() const;
};

// How the model, one of its candidates or a baseline did on each set of rows.
struct ModelErrors {
  std::string name;
  std::string role;     // "model", "candidate" or "baseline"
  double weight = 0.0;  // in the model
  std::array<Errors, 3> errors;
};

struct TuningRow {
  std::string candidate;
  Index fold;  // from 1; 0 is the final fit, on all the training rows
  Index evaluations;
  double best;
};

struct Importance {
  std::string input;
  double share;
};

// A point on the curve of an input's effect.
struct EffectPoint {
  std::string input;
  double value;       // a reading; or the place of a word or a weekday, an hour, a day of the year
  std::string label;  // the word or weekday
  double predicted;
};

// How a fit went.
struct FitReport {
  std::string study;  // the resolved settings, as TOML
  std::string source;
  std::string split;
  Index folds = 0;
  Index evaluations = 0;
  double seconds = 0.0;
  Index dropped = 0;
  std::vector<std::string> left_out;
  std::vector<std::string> notes;

  std::array<PredictedRows, 3> sets;   // by RowSet; the test rows may be none
  std::vector<ModelErrors> compared;   // the model first
  std::vector<Importance> importance;  // greatest first
  std::vector<EffectPoint> effects;
  std::vector<TuningRow> tuning;
  // For a log, what `predict --adapt` says of the validation and test rows.
  std::array<PredictedRows, 3> adapted;
};

}  // namespace skerry
