#include "data/table/gap_marks.hpp"

#include <algorithm>
#include <cmath>

#include "core/text.hpp"
#include "data/table/cells.hpp"
#include "skerry/core/errors.hpp"

namespace skerry::table {
namespace {

double value_of(std::string_view cell) {
  const Readings readings = read_number(cell);
  return std::isnan(readings.point) ? readings.comma : readings.point;
}

}  // namespace

GapMarks::GapMarks(const std::vector<std::string>& given, const TableHeader& header) {
  for (std::string_view text : given) {
    std::optional<Index> column;
    if (const auto sign = text.rfind('='); sign != std::string_view::npos && sign > 0) {
      column = header.require(text.substr(0, sign),
                              fmt::format(", which {} names", option_name("missing")));
      text.remove_prefix(sign + 1);
    }
    // "-999,9" is one number, and "-200,-999" is two.
    const bool is_number = !std::isnan(value_of(text));
    for (const std::string& word : is_number ? std::vector{std::string(text)} : split(text, ',')) {
      marks_.push_back({column, fold(word), value_of(word)});
    }
  }
}

bool GapMarks::has(Index column, std::string_view cell) const {
  if (marks_.empty() || cell.empty()) return false;
  const std::string word = fold(cell);
  const Readings readings = read_number(cell);
  return std::ranges::any_of(marks_, [&](const Mark& mark) {
    return mark.applies_to(column) &&
           (mark.word == word || mark.value == readings.point || mark.value == readings.comma);
  });
}

}  // namespace skerry::table
