#pragma once

#include "skerry/core/problem.hpp"
#include "skerry/data/table.hpp"
#include "skerry/options.hpp"

namespace skerry {

// The points of the files to start from. They are read once, and then fitted to each problem of a
// study.
class Starts {
 public:
  explicit Starts(const ProblemOptions& options);

  // Refuses a value that the problem does not allow, naming its row and variable.
  Points fitted_to(const Problem& problem) const;
  // The first table that also has results, or an empty text.
  std::string table_with_results(const Problem& problem) const;

 private:
  struct Cell {
    double number;
    std::string text;
  };

  struct Row {
    std::string where;
    std::vector<Cell> cells;
    std::string problem = {};  // for the best point of an earlier run
  };

  struct File {
    TableHeader header;
    std::vector<Row> rows;
    bool is_table = false;
  };

  static File read_csv(const std::string& path, const TableOptions& options);
  static File read_results(const std::string& path);
  static std::vector<const Row*> rows_for(const File& file, const Problem& problem);

  std::vector<File> files_;
};

}  // namespace skerry
