#include "skerry/data/table.hpp"

#include <algorithm>
#include <cmath>

#include "data/samples.hpp"
#include "data/table/cells.hpp"
#include "data/time_stamps.hpp"
#include "skerry/core/errors.hpp"

namespace skerry {
namespace {

void add_column(Table& table, const std::string& name, Column column) {
  const Index rows = std::ssize(column.values);
  if (std::ranges::count(table.header.names, name) > 0) {
    refuse("{}: two columns are named {}", table.header.source, table::quote(name));
  }
  if (table.columns.empty()) {
    for (Index r = 1; r <= rows; ++r) table.lines.push_back(r);
  } else if (rows != table.rows()) {
    refuse("{}: column {} has {} rows, and the others have {}", table.header.source,
           table::quote(name), rows, table.rows());
  }
  table.header.names.push_back(name);
  table.columns.push_back(std::move(column));
}

}  // namespace

void Column::add(double value, std::string_view text) {
  if (!text.empty()) {
    ends_.resize(values.size(), texts_.size());
    texts_ += text;
    ends_.push_back(texts_.size());
  }
  values.push_back(value);
}

std::string_view Column::text(Index row) const {
  if (row >= std::ssize(ends_)) return {};
  const std::size_t start = row > 0 ? ends_[row - 1] : 0;
  return std::string_view(texts_).substr(start, ends_[row] - start);
}

Index Column::missing() const {
  return std::ranges::count_if(values, [](double value) { return std::isnan(value); });
}

Column Column::pick(std::span<const Index> rows) const {
  Column picked;
  picked.kind = kind;
  picked.values.reserve(rows.size());
  for (const Index r : rows) picked.add(values[r], text(r));
  return picked;
}

void Table::add_numbers(const std::string& name, std::vector<double> values) {
  Column column;
  for (double& value : values) {
    if (std::isfinite(value)) {
      column.kind = ColumnKind::kNumeric;
    } else {
      value = kNaN;
    }
  }
  column.values = std::move(values);
  add_column(*this, name, std::move(column));
}

void Table::add_words(const std::string& name, const std::vector<std::string>& words) {
  add_column(*this, name, column_of_words(words));
}

void Table::add_times(const std::string& name, const std::vector<double>& unix_seconds) {
  Column column;
  column.kind = ColumnKind::kDate;
  for (const double time : unix_seconds) column.add(kNaN, spell_time(time));
  add_column(*this, name, std::move(column));
}

void Table::keep_rows(std::span<const Index> rows) {
  for (Column& column : columns) column = column.pick(rows);
  lines = pick(lines, rows);
}

std::vector<Index> Table::columns_of(ColumnKind kind) const {
  std::vector<Index> found;
  for (Index c = 0; c < std::ssize(columns); ++c) {
    if (columns[c].kind == kind) found.push_back(c);
  }
  return found;
}

Index Table::require_numeric(std::string_view name, std::string_view purpose) const {
  const Index c = header.require(name, purpose);
  const Column& column = columns[c];
  const bool readings = column.kind == ColumnKind::kNumeric || column.kind == ColumnKind::kSwitch;
  if (readings || 2 * column.missing() < rows()) return c;
  const std::string shown = table::quote(header.names[c]);
  for (Index r = 0; r < rows(); ++r) {
    if (column.text(r).empty()) continue;
    refuse("{}:{}: column {} holds {} and other cells that are not numbers", header.source,
           lines[r], shown, table::quote(column.text(r)));
  }
  refuse("{}: column {} has no values", header.source, shown);
}

}  // namespace skerry
