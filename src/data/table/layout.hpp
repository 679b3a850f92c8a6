#pragma once

#include <functional>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "data/table/cells.hpp"

namespace skerry::table {

struct SampleRow {
  Index line = 0;
  std::vector<std::string> cells;
  std::vector<CellKind> kinds;
};

// Where the table lies in a file, as told from its first lines.
struct Layout {
  char separator = ',';
  std::size_t width = 0;
  std::optional<SampleRow> header;
  std::string typed_header;     // its lines, if it has one cell for every column
  std::vector<SampleRow> body;  // the rows of data among those lines
  Index lines_above = 0;        // the lines before the first of them
  std::vector<std::string> notes;

  // How many of a column's cells in the body are of this kind.
  Index cells_of(std::size_t column, CellKind kind) const;
};

// A few lines may read in several ways. One that `is_expected` then goes before the others.
Layout find_layout(const std::vector<std::string>& lines,
                   const std::function<bool(const Layout&)>& is_expected = {});

// LabVIEW writes a block of details above each segment of its rows, and the columns' names in the
// block's last line.
class LabviewFilter {
 public:
  // Each line in turn: itself, or an empty one if it is part of a block.
  std::string_view operator()(std::string_view line);

 private:
  enum class Place { kStart, kOtherFile, kFirstBlock, kRows, kLaterBlock };
  Place place_ = Place::kStart;
};

inline bool is_comment(std::string_view first_cell) {
  return first_cell == "#" || first_cell.starts_with("# ");
}

// An empty row, a Markdown rule or a code fence.
bool is_filler(std::span<const std::string_view> cells);

}  // namespace skerry::table
