#include <algorithm>
#include <array>
#include <cmath>
#include <exception>
#include <filesystem>

#include "data/table/cells.hpp"
#include "skerry/core/errors.hpp"
#include "skerry/data/table.hpp"

namespace skerry {

using namespace table;

namespace {

constexpr Index kMostCells = 250'000'000;
constexpr Index kTypicalRow = 1000;

constexpr auto kDateWords = std::to_array<std::string_view>(
    {"date", "datetime", "timestamp", "time", "datum", "zeit", "fecha", "\u65E5\u671F"});

// A spreadsheet's day number, 20240131, or Unix seconds or milliseconds, under a date's name.
bool is_numbered_date(const std::string& name, const std::vector<double>& values) {
  const std::string folded = fold(name);
  const auto names_date = [&](std::string_view word) {
    return folded == word || (word != "time" && word != "zeit" &&
                              (folded.starts_with(fmt::format("{} ", word)) ||
                               folded.starts_with(fmt::format("{}_", word)) ||
                               folded.ends_with(fmt::format(" {}", word)) ||
                               folded.ends_with(fmt::format("_{}", word))));
  };
  if (std::ranges::none_of(kDateWords, names_date)) return false;
  const auto all_within = [&](double low, double high) {
    return std::ranges::none_of(values, [&](double value) { return value < low || value > high; });
  };
  return all_within(25569, 73050) || all_within(19000101, 21001231) || all_within(6e8, 4e9) ||
         all_within(6e11, 4e12);
}

// Judged from one row. Growing the columns step by step would cost a third of the reading time.
Index likely_rows(const std::string& path, std::span<const std::string_view> cells) {
  std::error_code no_size;
  const auto file_bytes = static_cast<Index>(std::filesystem::file_size(path, no_size));
  Index row_bytes = 0;
  for (const auto cell : cells) row_bytes += std::ssize(cell) + 1;
  return no_size ? 0 : std::min(file_bytes / row_bytes * 5 / 4, kMostCells / std::ssize(cells));
}

// Gathers one column, and counts what its cells are.
class Gatherer {
 public:
  void reserve(Index rows) { column_.values.reserve(rows); }

  void take(TableReader& reader, Index c, const std::vector<std::string>& gap_words) {
    double value = kNaN;
    try {
      if (!objection_) value = reader.number(c);
    } catch (const InputError&) {
      objection_ = std::current_exception();  // it stands only if this is a column of numbers
    }
    column_.values.push_back(value);
    if (std::isnan(value)) count(reader.cells()[c], reader.line(), gap_words);
  }

  Column finish(const std::string& name) {
    const Index rows = std::ssize(column_.values);
    column_.missing = std::ranges::count_if(column_.values, [](double v) { return std::isnan(v); });
    const Index numbers = rows - column_.missing + (objection_ ? unread_ : 0);
    if (numbers > 0 && (numbers >= dates_ + words_ || varies_between_outages())) {
      if (objection_) std::rethrow_exception(objection_);
      column_.kind = ColumnKind::kNumeric;
      if (is_numbered_date(name, column_.values)) column_.kind = ColumnKind::kDate;
    } else if (numbers == 0 && !switches_.empty() && std::ssize(switches_) == dates_ + words_) {
      column_.kind = ColumnKind::kSwitch;
      column_.missing -= std::ssize(switches_);
      for (const auto& [row, state] : switches_) column_.values[row] = state;
    } else if (dates_ + words_ > 0) {
      column_.kind = dates_ >= words_ ? ColumnKind::kDate : ColumnKind::kLabel;
    }
    return std::move(column_);
  }

 private:
  void count(std::string_view cell, Index line, const std::vector<std::string>& gap_words) {
    const CellKind kind = classify(cell);
    if (kind == CellKind::kNumber) ++unread_;
    if (kind == CellKind::kNumber || kind == CellKind::kEmpty) return;
    if (column_.first_text.empty()) {
      column_.first_text = cell;
      column_.first_text_line = line;
    }
    if (!gap_words.empty() && std::ranges::count(gap_words, fold(cell)) > 0) return;
    dates_ += kind == CellKind::kDate;
    words_ += kind == CellKind::kText;
    word_runs_ += kind == CellKind::kText && cell != last_word_;
    last_word_ = cell;
    if (kind == CellKind::kText && std::ssize(switches_) + 1 == words_) {
      const double state = read_switch(cell);
      if (!std::isnan(state)) switches_.emplace_back(std::ssize(column_.values) - 1, state);
    }
  }

  // One status word over a long outage must not outvote the readings.
  bool varies_between_outages() const {
    const auto& values = column_.values;
    Index changes = 0;
    for (std::size_t r = 1; r < values.size(); ++r) {
      changes += std::islessgreater(values[r - 1], values[r]);
    }
    return changes > 2 * (dates_ + word_runs_);
  }

  Column column_;
  std::exception_ptr objection_;
  std::string last_word_;
  std::vector<std::pair<Index, double>> switches_;  // row and state, until another word comes
  Index unread_ = 0;
  Index dates_ = 0;
  Index words_ = 0;
  Index word_runs_ = 0;
};

}  // namespace

Table read_table(const std::string& path, const TableOptions& options) {
  TableReader reader(path, options);
  Table table{reader.header(), {}, {}, reader.notes()};
  const Index width = std::ssize(table.header.names);
  std::vector<std::string> gap_words;
  for (const std::string& word : options.missing) gap_words.push_back(fold(word));

  std::vector<Gatherer> gatherers(width);
  Index first_summary = 0;
  while (reader.next()) {
    if (reader.is_summary()) {
      if (first_summary == 0) first_summary = reader.line();
      continue;
    }
    if ((table.rows() + 1) * width > kMostCells) {
      refuse("{}: more than {} million cells; keep fewer rows or columns", table.header.source,
             kMostCells / 1'000'000);
    }
    if (table.rows() == kTypicalRow) {
      const Index rows = likely_rows(path, reader.cells());
      for (Gatherer& gatherer : gatherers) gatherer.reserve(rows);
    }
    table.lines.push_back(reader.line());
    for (Index c = 0; c < width; ++c) gatherers[c].take(reader, c, gap_words);
  }
  if (table.rows() == 0) refuse("{}: the table has no rows of data", table.header.source);

  if (first_summary > 0) {
    table.notes.push_back(
        fmt::format("totals or other summaries are left out, from line {}", first_summary));
  }
  for (Index c = 0; c < width; ++c) {
    table.columns.push_back(gatherers[c].finish(table.header.names[c]));
  }
  return table;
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
  if (readings || 2 * column.missing < rows()) return c;
  const std::string shown = quote(header.names[c]);
  if (column.first_text.empty()) refuse("{}: column {} has no values", header.source, shown);
  refuse("{}:{}: column {} holds {} and other cells that are not numbers", header.source,
         column.first_text_line, shown, quote(column.first_text));
}

}  // namespace skerry
