#pragma once

#include <array>
#include <optional>
#include <string>
#include <vector>

#include "data/features.hpp"
#include "data/imputer.hpp"
#include "data/samples.hpp"
#include "skerry/data/table.hpp"

namespace skerry {

inline constexpr Index kLeastCases = 8;
inline constexpr double kLargestReading = 1e100;

// What `skerry predict` adds to a table, and the prefix for columns that had those names. A model
// that cannot fill gaps has only the first four.
inline constexpr std::array kPredictedColumns{"prediction", "lower_90", "upper_90", "outside_range",
                                              "missing_inputs"};
inline constexpr std::string_view kEarlier = "earlier_";

// What the user asked to learn from a table.
struct DatasetOptions {
  std::string target;
  std::vector<std::string> inputs = {};  // if empty, every usable column but the ignored
  std::vector<std::string> ignored = {};
  Index lags = 0;
  bool as_is = false;  // nothing is suspected or sorted: no reading, no column, no row
  Index delay = 0;
  std::string time = {};  // the time column, unless the table is to tell
  DateOrder dates = DateOrder::kOpen;
  // Takes only complete rows of numbers, in the file's order, as a fit that 0.1.1 began did.
  bool numbers_only = false;
};

// What else is known of some samples, case by case.
struct CaseDetails {
  std::vector<double> times;  // NaN where there is none
  std::vector<Index> places;  // as Encoder::place

  std::vector<Index> gap_cases;  // those whose gaps were filled
  Matrix with_gaps;              // (feature, gap case), as they were before

  // Spreads values of the gap cases over all the cases, with 0 for the others.
  std::vector<double> by_case(std::span<const double> values) const;

  void fields(Archive& archive);
};

// The cases of a training table and perhaps a test table, which continues it.
struct Dataset {
  FeatureMap map;
  Imputer imputer;

  Samples train;  // with their gaps filled
  Samples test;
  CaseDetails train_details;
  CaseDetails test_details;

  bool held = false;                    // the table repeats a measurement until the next
  std::vector<Feature::Kind> calendar;  // the cycles that the log is long and fine enough to show
  Index dropped = 0;                    // training rows without a target, or without any input
  std::vector<std::string> left_out;    // columns
  std::vector<std::string> notes;       // what was left out or dropped, and why

  void add_calendar(const std::vector<Feature>& features);
  void fields(Archive& archive);
};

// Refuses a question that the tables cannot answer.
Dataset make_dataset(Table train, std::optional<Table> test, const DatasetOptions& options);

// The samples with features of the calendar after their own.
Samples with_calendar(Samples samples, std::span<const double> times,
                      const std::vector<Feature>& features);

}  // namespace skerry
