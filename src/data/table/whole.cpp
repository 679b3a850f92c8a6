#include <algorithm>
#include <array>
#include <cmath>
#include <exception>
#include <filesystem>

#include "data/table/cells.hpp"
#include "data/time_stamps.hpp"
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
  const auto is_date = [](double value) {
    return std::isnan(value) || !std::isnan(numbered_date(value));
  };
  return std::ranges::all_of(values, is_date);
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

  void take(TableReader& reader, Index c) {
    double value = kNaN;
    try {
      if (!objection_) value = reader.number(c);
    } catch (const InputError&) {
      objection_ = std::current_exception();  // it stands only if this is a column of numbers
    }
    if (std::isnan(value)) return take(reader.text(c));
    column_.values.push_back(value);
  }

  void take(std::string_view text) {
    column_.add(kNaN, text);
    const CellKind kind = classify(text);
    unread_ += kind == CellKind::kNumber;
    dates_ += kind == CellKind::kDate;
    if (kind != CellKind::kText) return;
    word_runs_ += text != last_word_;
    last_word_ = text;
    if (switches_ == words_++ && !std::isnan(read_switch(text))) ++switches_;
  }

  Column finish(const std::string& name) {
    const Index rows = std::ssize(column_.values);
    const Index numbers = rows - column_.missing() + (objection_ ? unread_ : 0);
    if (numbers > 0 && (numbers >= dates_ + words_ || varies_between_outages())) {
      if (objection_) std::rethrow_exception(objection_);
      column_.kind = ColumnKind::kNumeric;
      if (is_numbered_date(name, column_.values)) column_.kind = ColumnKind::kDate;
    } else if (numbers == 0 && switches_ > 0 && switches_ == dates_ + words_) {
      column_.kind = ColumnKind::kSwitch;
      for (Index r = 0; r < rows; ++r) column_.values[r] = read_switch(column_.text(r));
    } else if (dates_ + words_ + unread_ > 0) {
      column_.kind = dates_ > 0 && dates_ >= words_ ? ColumnKind::kDate : ColumnKind::kLabel;
    }
    return std::move(column_);
  }

 private:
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
  Index switches_ = 0;  // until another word comes
  Index unread_ = 0;
  Index dates_ = 0;
  Index words_ = 0;
  Index word_runs_ = 0;
};

}  // namespace

Table read_table(const std::string& path, const TableOptions& options) {
  TableReader reader(path, options);
  Table table;
  table.header = reader.header();
  table.notes = reader.notes();
  const Index width = std::ssize(table.header.names);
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
    for (Index c = 0; c < width; ++c) gatherers[c].take(reader, c);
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

Column column_of_words(const std::vector<std::string>& words) {
  Gatherer gatherer;
  for (const std::string& word : words) gatherer.take(word);
  return gatherer.finish("");
}

}  // namespace skerry
