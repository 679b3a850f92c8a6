#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "data/table/layout.hpp"
#include "skerry/data/table.hpp"

namespace skerry::table {

// Reads cells as numbers, each column with one decimal mark. A column's own cells decide it; if
// they all read both ways, as "1,234" does, the other columns decide.
class Decimals {
 public:
  Decimals(const Layout& layout, const TableHeader& header, const std::string& option);

  // The cell's value, or NaN.
  double read(Index column, std::string_view cell, Index line);
  // The mark of the table as a whole, or 0 if it has none or both.
  char mark() const { return table_mark_; }

 private:
  struct ColumnMark {
    char mark = 0;
    std::string reason;         // ends a message about a cell that disagrees
    bool has_hundreds = false;  // whole numbers of three digits
  };

  void learn(Index column, char mark, std::string_view cell, Index line);
  double read_unusual(Index column, std::string_view cell, Index line);
  char likely_mark(Index column, std::string_view cell) const;

  const TableHeader& header_;
  char separator_;
  char table_mark_ = 0;
  bool mixed_ = false;
  std::vector<ColumnMark> columns_;
};

}  // namespace skerry::table
