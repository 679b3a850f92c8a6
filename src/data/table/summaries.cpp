#include "data/table/summaries.hpp"

#include <algorithm>
#include <array>

namespace skerry::table {
namespace {

constexpr std::array kTotals{"total",  "totals", "grand total", "sum",  "summe", "gesamt",
                             "totale", "totaal", "合计",        "合計", "итого"};
constexpr std::array kStatistics{"average", "avg", "mean",    "median", "mittelwert", "min",
                                 "minimum", "max", "maximum", "count",  "std",        "stdev"};

Summary summary_of(std::string_view cell) {
  if (cell.empty() || static_cast<unsigned char>(cell.front()) < 'A') return Summary::kNone;
  std::string word = fold(cell);
  if (word.ends_with(':')) word.pop_back();
  if (std::ranges::count(kTotals, word) > 0) return Summary::kTotal;
  return std::ranges::count(kStatistics, word) > 0 ? Summary::kStatistic : Summary::kNone;
}

}  // namespace

SummaryFinder::SummaryFinder(const Layout& layout) {
  for (std::size_t c = 0; c < layout.width; ++c) {
    const Index dates = layout.cells_of(c, CellKind::kDate);
    const Index words = layout.cells_of(c, CellKind::kText);
    if (dates + words <= layout.cells_of(c, CellKind::kNumber)) continue;
    key_ = c;
    among_labels_ = words > dates;
    return;
  }
}

Summary SummaryFinder::in(std::span<const std::string_view> cells) const {
  const auto first = std::ranges::find_if(cells, [](auto cell) { return !cell.empty(); });
  const Summary leading = first == cells.end() ? Summary::kNone : summary_of(*first);
  const bool key_follows = key_ < cells.size() && cells.begin() + key_ > first;
  return leading == Summary::kNone && key_follows ? summary_of(cells[key_]) : leading;
}

}  // namespace skerry::table
