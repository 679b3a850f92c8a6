#pragma once

#include <csv.h>

#include <string>
#include <string_view>
#include <vector>

#include "skerry/core/types.hpp"

namespace skerry::table {

inline constexpr char kSpaces = ' ';        // as a separator: any run of spaces and tabs
inline constexpr char kNoSeparator = '\0';  // a table of one column
inline constexpr std::size_t kMostColumns = 16384;

// Turns lines into rows of trimmed, unquoted cells.
class Splitter {
 public:
  explicit Splitter(char separator);
  Splitter(const Splitter&) = delete;
  Splitter& operator=(const Splitter&) = delete;
  ~Splitter() { csv_free(&parser_); }

  // True if the line ends a row; false if a quoted cell goes on in the next one.
  bool feed(std::string_view line);
  // The finished row. It is cut after kMostColumns + 1 cells.
  std::vector<std::string_view>& cells() { return cells_; }

 private:
  static void take_cell(void* text, std::size_t size, void* self);
  static void take_row(int, void* self);

  csv_parser parser_{};
  char separator_;
  bool row_ended_ = true;
  std::string spaced_;
  std::vector<char> texts_;
  std::size_t used_ = 0;
  std::size_t fed_ = 0;
  std::vector<std::size_t> ends_;
  std::vector<std::string_view> cells_;
};

}  // namespace skerry::table
