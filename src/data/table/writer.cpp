#include <csv.h>
#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <ostream>

#include "skerry/core/text.hpp"
#include "skerry/data/table.hpp"

namespace skerry {

void CsvWriter::text(std::string_view cell) {
  const auto is_special = [&](char letter) {
    return letter == style_.separator || letter == '"' || letter == '\n' || letter == '\r';
  };
  if (std::ranges::any_of(cell, is_special) || trim(cell).size() < cell.size()) {
    const std::size_t start = row_.size();
    const std::size_t room = 2 * cell.size() + 2;
    row_.resize(start + room);
    row_.resize(start + csv_write(row_.data() + start, room, cell.data(), cell.size()));
  } else {
    row_ += cell;
  }
  row_ += style_.separator;
}

void CsvWriter::number(double value) {
  if (!std::isfinite(value)) return text("");
  char digits[32];
  char* end = fmt::format_to(digits, "{}", value);
  std::replace(digits, end, '.', style_.decimal);
  text({digits, static_cast<std::size_t>(end - digits)});
}

void CsvWriter::end_row() {
  if (!row_.empty()) row_.pop_back();
  row_ += '\n';
  out_.write(row_.data(), std::ssize(row_));
  row_.clear();
}

}  // namespace skerry
