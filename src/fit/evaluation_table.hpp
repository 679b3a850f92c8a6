#pragma once

#include "skerry/data/table.hpp"

namespace skerry {

// The evaluations of a results file that did not fail: a column for each variable, and then one for
// each response, or else `objective`, `constraint 1` and so on.
struct EvaluationTable {
  Table table;
  std::vector<std::string> results;  // the columns that are not variables
  std::string goal;                  // one of them, or empty
};

EvaluationTable read_evaluation_table(const std::string& path);

}  // namespace skerry
