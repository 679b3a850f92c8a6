#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "skerry/data/table.hpp"

namespace skerry::table {

// The numbers and words that the user says stand for no reading, in every column or in one.
class GapMarks {
 public:
  // Each is "V", "V,V" or "COLUMN=V". Refuses a column that the header lacks.
  GapMarks(const std::vector<std::string>& given, const TableHeader& header);

  bool has(Index column, double value) const {
    for (const Mark& mark : marks_) {
      if (mark.value == value && mark.applies_to(column)) return true;
    }
    return false;
  }
  bool has(Index column, std::string_view cell) const;

 private:
  struct Mark {
    std::optional<Index> column;
    std::string word;  // folded
    double value;      // NaN if it is no number

    bool applies_to(Index c) const { return column.value_or(c) == c; }
  };

  std::vector<Mark> marks_;
};

}  // namespace skerry::table
