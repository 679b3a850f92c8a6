#pragma once

#include <functional>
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
  std::vector<std::string> missing;  // numbers or words for no reading, or "COLUMN=VALUE"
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

// A cell is a number, a text or neither.
class Column {
 public:
  ColumnKind kind = ColumnKind::kEmpty;
  std::vector<double> values;  // one for every row: finite, or NaN where the cell is no number

  void add(double value, std::string_view text = {});
  std::string_view text(Index row) const;
  // How many values are NaN.
  Index missing() const;
  Column pick(std::span<const Index> rows) const;

 private:
  std::string texts_;
  std::vector<std::size_t> ends_;  // up to the last row that has a text
};

// Its kind is told from the words: switches, dates or labels.
Column column_of_words(const std::vector<std::string>& words);

// Read from a file, or built column by column:
//
//   Table table("the data frame");
//   table.add_numbers("load", {300, 310});
//   table.add_words("coal", {"lignite", "anthracite"});
struct Table {
  explicit Table(std::string source = "the table") { header.source = std::move(source); }

  TableHeader header;
  std::vector<Column> columns;
  std::vector<Index> lines;        // each row's line in the file; empty lines are not rows
  std::vector<std::string> notes;  // what was skipped, as in "line 2 holds units"

  // These refuse a name that is taken, and a length unlike the other columns'. A gap is a number
  // that is not finite, or an empty word. Words may be dates.
  void add_numbers(const std::string& name, std::vector<double> values);
  void add_words(const std::string& name, const std::vector<std::string>& words);
  void add_times(const std::string& name, const std::vector<double>& unix_seconds);

  // Keeps these rows, in this order.
  void keep_rows(std::span<const Index> rows);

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

// For a pipe whose rows come one by one.
struct LiveInput {
  // Once a header has these columns, the reader waits for no more lines to tell the layout.
  std::vector<std::string> columns;
  // Called before it waits for a line.
  std::function<void()> before_waiting;
};

// Reads one row at a time, in bounded memory:
//
//   TableReader reader(path);
//   const Index flow = reader.header().require("flow");
//   while (reader.next()) use(reader.cells(), reader.number(flow));
class TableReader {
 public:
  explicit TableReader(const std::string& path, const TableOptions& options = {},
                       std::optional<LiveInput> live = {});
  TableReader(const TableReader&) = delete;
  TableReader& operator=(const TableReader&) = delete;
  ~TableReader();

  const TableHeader& header() const;
  // The header's cells as the file has them; empty if it has none.
  const std::vector<std::string>& header_cells() const;
  // The header, or the current row, as it was typed. Empty unless it has the width of the table and
  // the separator of style().
  std::string_view typed_header() const;
  std::string_view typed_row() const;
  const std::vector<std::string>& notes() const;
  // The separator and decimal mark for output that is to open wherever this file does.
  CsvStyle style() const;

  // Moves to the next row; false at the end.
  bool next();
  // Waits at most this long for more input. True if some has come, or the input has ended.
  bool await_input(double seconds) const;
  Index line() const;
  // The row's texts, one for every column, valid until the next call of next().
  std::span<const std::string_view> cells() const;
  // The row's value in a column: finite, or NaN if the cell is missing or is no number.
  double number(Index column);
  // The cell's text; empty if it is one that stands for no reading.
  std::string_view text(Index column) const;
  // Adds the row to a table of this header, but only these columns of it. Past the first `numeric`
  // of them, a number that reads two ways is no fault, and stays a text.
  void append_row(Table& table, std::span<const Index> columns, Index numeric);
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

  void set_decimal(char mark) { style_.decimal = mark; }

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
