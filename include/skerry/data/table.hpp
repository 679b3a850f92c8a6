#pragma once

#include <iosfwd>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "skerry/core/types.hpp"

// Tables as people save them; docs/tables.md gives the rules. The path "-" is standard input.
// A table that is unreadable, or could be read two ways, raises InputError.
namespace skerry {

struct TableOptions {
  std::string encoding;              // --encoding: a name that iconv knows; empty for UTF-8
  std::vector<std::string> missing;  // --missing: numbers or words that stand for no reading
  std::string decimal;               // --decimal: "point" or "comma"; empty to tell from the cells
};

struct TableHeader {
  std::string source;  // the file, as messages name it
  // One for every column, all different. A column without a name is "column 3".
  std::vector<std::string> names;
  bool named = true;  // false if the file has no header row

  // The column with this name, whatever its case unless that is ambiguous, or with this number
  // (counted from 1). The result counts from 0.
  std::optional<Index> find(std::string_view name) const;
  // As find, but refuses an unknown name with a suggestion. `purpose` follows the name in the
  // message, as in ", which the model needs".
  Index require(std::string_view name, std::string_view purpose = "") const;
};

// A switch holds words such as TRUE and FALSE, and its values are 1 and 0.
enum class ColumnKind { kNumeric, kSwitch, kDate, kLabel, kEmpty };

struct Column {
  ColumnKind kind = ColumnKind::kEmpty;
  std::vector<double> values;  // one for every row: finite, or NaN where the cell is no number
  Index missing = 0;           // how many are NaN
  std::string first_text;      // the first cell that held words, for messages
  Index first_text_line = 0;
};

struct Table {
  TableHeader header;
  std::vector<Column> columns;
  std::vector<Index> lines;        // each row's line in the file; empty lines are not rows
  std::vector<std::string> notes;  // what was skipped, as in "line 2 holds units"

  Index rows() const { return std::ssize(lines); }
  std::vector<Index> columns_of(ColumnKind kind) const;
  // As TableHeader::require, and also refuses a column that holds words or nothing.
  Index require_numeric(std::string_view name, std::string_view purpose = "") const;
};

// The whole table. It has at least one row.
Table read_table(const std::string& path, const TableOptions& options = {});

struct CsvStyle {
  char separator = ',';
  char decimal = '.';
};

// Reads one row at a time, in bounded memory:
//
//   TableReader reader(path);
//   const Index flow = reader.header().require("flow");
//   while (reader.next()) use(reader.cells(), reader.number(flow));
class TableReader {
 public:
  explicit TableReader(const std::string& path, const TableOptions& options = {});
  TableReader(const TableReader&) = delete;
  TableReader& operator=(const TableReader&) = delete;
  ~TableReader();

  const TableHeader& header() const;
  // The header's cells as the file has them; empty if it has none.
  const std::vector<std::string>& header_cells() const;
  const std::vector<std::string>& notes() const;
  // The separator and decimal mark for output that is to open wherever this file does.
  CsvStyle style() const;

  // Moves to the next row; false at the end.
  bool next();
  Index line() const;
  // The row's texts, one for every column, valid until the next call of next().
  std::span<const std::string_view> cells() const;
  // The row's value in a column: finite, or NaN if the cell is missing or is no number.
  double number(Index column);
  // 1 or 0 for a word such as "ON" or "OFF"; otherwise NaN. Only the caller knows whether the
  // column is a switch, or a sensor that is off.
  double switch_state(Index column) const;
  // Whether the row holds totals, means or the like, and so no readings.
  bool is_summary() const;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

// Writes UTF-8 rows, quoting only the cells that need it. The caller checks the stream.
class CsvWriter {
 public:
  explicit CsvWriter(std::ostream& out, CsvStyle style = {}) : out_(out), style_(style) {}

  void text(std::string_view cell);
  // Sets `text` to these cells as they would be written, for a later call of spelt().
  void spell(std::span<const std::string_view> cells, std::string& text) const;
  void spelt(std::string_view text);
  // The shortest digits that read back as the same value; an empty cell if it is not finite.
  void number(double value);
  void end_row();

 private:
  std::ostream& out_;
  CsvStyle style_;
  std::string row_;
};

}  // namespace skerry
