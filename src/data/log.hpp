#pragma once

#include <optional>
#include <vector>

#include "data/dataset.hpp"

namespace skerry {

// A table whose rows are in time order, if it has times.
struct Log {
  Table table;
  std::vector<double> times;
  std::vector<Index> numbers;  // each row's in the file, from 1
};

// Also sets the dataset's time axis and calendar. The test table may tell day from month.
Log training_log(Table train, const std::optional<Table>& test, const DatasetOptions& options,
                 Dataset& dataset);

// For a dataset that has its features and history.
Log test_log(Table test, const DatasetOptions& options, const Dataset& dataset);

}  // namespace skerry
