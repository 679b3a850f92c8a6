#include "data/table/decimals.hpp"

#include <algorithm>
#include <cmath>

#include "data/table/splitter.hpp"
#include "skerry/core/errors.hpp"

namespace skerry::table {
namespace {

std::string_view name_of(char mark) { return mark == ',' ? "comma" : "point"; }

char parse_option(const std::string& option) {
  const std::string word = fold(option);
  if (word == "point" || word == ".") return '.';
  if (word == "comma" || word == ",") return ',';
  refuse("--decimal is {}; it must be point or comma", quote(option));
}

}  // namespace

Decimals::Decimals(const Layout& layout, const TableHeader& header, const std::string& option)
    : header_(header), separator_(layout.separator), columns_(layout.width) {
  if (!option.empty()) {
    table_mark_ = parse_option(option);
    const auto reason = fmt::format("--decimal is {}", name_of(table_mark_));
    std::ranges::fill(columns_, ColumnMark{table_mark_, reason});
    return;
  }
  for (std::size_t c = 0; c < layout.width; ++c) {
    const auto rows_of = [&](CellKind kind) { return layout.cells_of(c, kind); };
    if (rows_of(CellKind::kNumber) < rows_of(CellKind::kText) + rows_of(CellKind::kDate)) continue;
    for (const SampleRow& row : layout.body) {
      if (c >= row.cells.size() || columns_[c].mark != 0) continue;
      const Readings readings = read_number(row.cells[c]);
      const double size = readings.point == readings.comma ? std::abs(readings.point) : 0;
      if (size >= 100 && size < 1000) columns_[c].has_hundreds = true;
      if (readings.mark() != 0) learn(c, readings.mark(), row.cells[c], row.line);
    }
  }
}

void Decimals::learn(Index column, char mark, std::string_view cell, Index line) {
  columns_[column].mark = mark;
  columns_[column].reason =
      fmt::format("{} on line {} is read with a decimal {}", quote(cell), line, name_of(mark));
  mixed_ = mixed_ || (table_mark_ != 0 && table_mark_ != mark);
  table_mark_ = mixed_ ? 0 : mark;
}

double Decimals::read(Index column, std::string_view cell, Index line) {
  ColumnMark& known = columns_[column];
  // Until the mark is known, only a number without one is plain.
  const double value = read_plain_number(cell, known.mark == 0 ? '\n' : known.mark);
  return std::isnan(value) ? read_unusual(column, cell, line) : value;
}

double Decimals::read_unusual(Index column, std::string_view cell, Index line) {
  const Readings readings = read_number(cell);
  if (!readings.any() || readings.point == readings.comma) return readings.point;

  const ColumnMark& known = columns_[column];
  const auto place = [&] {
    return fmt::format("{}:{}: {} in column {}", header_.source, line, quote(cell),
                       quote(header_.names[column]));
  };
  if (known.mark == 0) {
    const char mark = readings.ambiguous() ? likely_mark(column, cell) : readings.mark();
    if (mark == 0) {
      refuse("{0} could be {1} or {2}; say which with {3} point or {3} comma", place(),
             readings.point, readings.comma, option_name("decimal"));
    }
    learn(column, mark, cell, line);
  }
  const double value = known.mark == '.' ? readings.point : readings.comma;
  if (std::isnan(value)) {
    refuse("{} needs a decimal {}, but {}; write the column one way", place(),
           name_of(readings.mark()), known.reason);
  }
  return value;
}

char Decimals::likely_mark(Index column, std::string_view cell) const {
  const std::size_t at = cell.find_first_of(".,");
  const char written = at == std::string_view::npos ? '.' : cell[at];
  const bool standard = written == '.' && (separator_ == ',' || separator_ == kSpaces);
  char mark = table_mark_;
  if (mark == 0 && !mixed_ && written == '.' && separator_ != ';') mark = '.';
  // Beside 987, the cell 1.234 may well be a thousand, whatever the other columns do.
  const bool out_of_place = mark == written && at < 3 && columns_[column].has_hundreds;
  return out_of_place && !standard ? 0 : mark;
}

}  // namespace skerry::table
