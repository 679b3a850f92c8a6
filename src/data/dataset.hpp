#pragma once

#include <array>
#include <optional>
#include <string>
#include <vector>

#include "data/samples.hpp"
#include "skerry/data/table.hpp"

namespace skerry {

inline constexpr Index kLeastCases = 8;
inline constexpr Index kMostFeatures = 2000;
inline constexpr double kLargestReading = 1e100;

// What `skerry predict` adds to a table, and the prefix for columns that had those names.
inline constexpr std::array kPredictedColumns{"prediction", "lower_90", "upper_90",
                                              "outside_range"};
inline constexpr std::string_view kEarlier = "earlier_";

// What the user asked to learn from a table.
struct Question {
  std::string target;
  std::vector<std::string> inputs;  // if empty, every usable column but the ignored
  std::vector<std::string> ignored;
  Index lags = 0;
  bool as_is = false;  // no reading or column is suspected, and the inputs keep their order
};

// The cases of a training table and perhaps a test table, which continues it.
struct Dataset {
  std::string target;
  // Sorted by their values, so that the table's order of columns cannot change a model.
  std::vector<std::string> inputs;
  std::vector<Index> table_order;  // their places in `inputs`, as the user listed them
  Index lags = 0;

  Samples train;
  Samples test;
  std::vector<double> history;  // of the Window, at the end of the training table

  Index dropped = 0;                  // training rows with a gap
  std::vector<std::string> left_out;  // columns
  std::vector<std::string> notes;     // what was left out or dropped, and why

  void fields(Archive& archive);
};

// Refuses a question that the tables cannot answer.
Dataset make_dataset(Table train, std::optional<Table> test, const Question& question);

}  // namespace skerry
