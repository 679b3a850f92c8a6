#include <csv.h>
#include <fmt/compile.h>

#include <algorithm>
#include <cmath>
#include <ostream>

#include "skerry/data/table.hpp"

namespace skerry {
namespace {

bool needs_quotes(std::string_view cell, char separator) {
  const auto is_blank = [](char letter) { return letter == ' ' || letter == '\t'; };
  const auto is_special = [separator](char letter) {
    return letter == separator || letter == '"' || letter == '\n' || letter == '\r';
  };
  return !cell.empty() &&
         (is_blank(cell.front()) || is_blank(cell.back()) || std::ranges::any_of(cell, is_special));
}

// Appends the cells, each with a separator after it.
void append(std::span<const std::string_view> cells, char separator, std::string& text) {
  const std::size_t start = text.size();
  std::size_t room = 0;
  for (const std::string_view cell : cells) room += 2 * cell.size() + 3;
  text.resize(start + room);
  char* out = text.data() + start;
  for (const std::string_view cell : cells) {
    out = needs_quotes(cell, separator)
              ? out + csv_write(out, 2 * cell.size() + 2, cell.data(), cell.size())
              : std::ranges::copy(cell, out).out;
    *out++ = separator;
  }
  text.resize(out - text.data());
}

}  // namespace

void CsvWriter::text(std::string_view cell) { append({&cell, 1}, style_.separator, row_); }

void CsvWriter::spell(std::span<const std::string_view> cells, std::string& text) const {
  text.clear();
  append(cells, style_.separator, text);
  text.pop_back();
}

void CsvWriter::spelt(std::string_view text) {
  row_ += text;
  row_ += style_.separator;
}

void CsvWriter::number(double value) {
  if (!std::isfinite(value)) return text("");
  char digits[32];
  char* end = fmt::format_to(digits, FMT_COMPILE("{}"), value);
  const std::string_view cell(digits, end);
  if (style_.decimal == '.') return spelt(cell);
  std::replace(digits, end, '.', style_.decimal);
  text(cell);
}

void CsvWriter::end_row() {
  if (!row_.empty()) row_.pop_back();
  row_ += '\n';
  out_.write(row_.data(), std::ssize(row_));
  row_.clear();
}

}  // namespace skerry
