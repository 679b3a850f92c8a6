#pragma once

#include <string>
#include <vector>

#include "skerry/data/samples.hpp"
#include "skerry/data/table.hpp"

namespace skerry {

inline constexpr Index kLeastCases = 8;
inline constexpr Index kMostFeatures = 2000;
inline constexpr double kLargestReading = 1e100;

// What the user asked to learn from a table.
struct Question {
  std::string target;
  std::vector<std::string> inputs;  // if empty, every usable column but the ignored
  std::vector<std::string> ignored;
  Index lags = 0;
};

// The cases of a training table and perhaps a test table, which continues it.
struct Dataset {
  std::string target;
  std::vector<std::string> inputs;
  Index lags = 0;

  Samples train;
  Samples test;
  std::vector<double> history;  // of the Window, at the end of the training table

  Index dropped = 0;                  // training rows with a gap
  std::vector<std::string> left_out;  // columns
  std::vector<std::string> notes;     // what was left out or dropped, and why

  void fields(Archive& archive);
};

// Refuses a question that the tables cannot answer. `test` may be null.
Dataset make_dataset(const Table& train, const Table* test, const Question& question);

}  // namespace skerry
