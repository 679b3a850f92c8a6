#include "data/held_values.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "data/statistics.hpp"
#include "skerry/core/errors.hpp"

namespace skerry {
namespace {

constexpr Index kLeastHolds = 5;

// Runs of one value, which gaps do not end.
struct Hold {
  Index first;
  Index rows;
  double value;
};

std::vector<Hold> holds_of(const std::vector<double>& values) {
  std::vector<Hold> holds;
  for (Index r = 0; r < std::ssize(values); ++r) {
    if (std::isnan(values[r])) continue;
    if (holds.empty() || holds.back().value != values[r]) holds.push_back({r, 0, values[r]});
    ++holds.back().rows;
  }
  return holds;
}

Index usual_length(const std::vector<Hold>& holds) {
  std::vector<double> lengths;
  lengths.reserve(holds.size());
  for (const Hold& hold : holds) lengths.push_back(static_cast<double>(hold.rows));
  return std::lround(quantile(lengths, 0.5));
}

// A slow signal with few digits repeats too, but at no fixed pace, and moves a digit at a time.
bool is_coarse_signal(const std::vector<Hold>& holds) {
  const Index usual = usual_length(holds);
  if (5 * std::ranges::count(holds, usual, &Hold::rows) >= 3 * std::ssize(holds)) return usual == 1;
  std::vector<double> jumps;
  for (std::size_t h = 1; h < holds.size(); ++h) {
    jumps.push_back(std::abs(holds[h].value - holds[h - 1].value));
  }
  return quantile(jumps, 0.7) < 1.5 * std::ranges::min(jumps);
}

// Among repeated measurements of one sample, the inputs change only when the target does.
bool inputs_move_on(const Table& table, std::span<const Index> inputs,
                    const std::vector<Hold>& holds) {
  std::vector<Index> is_new(table.rows());
  for (const Hold& hold : holds) is_new[hold.first] = 1;
  Index lead = 0;
  bool any = false;
  for (const Index c : inputs) {
    const std::vector<double>& values = table.columns[c].values;
    std::array<double, 2> moves{};
    std::array<double, 2> steps{};
    for (Index r = 1; r < table.rows(); ++r) {
      if (std::isnan(values[r] - values[r - 1])) continue;
      moves[is_new[r]] += std::abs(values[r] - values[r - 1]);
      ++steps[is_new[r]];
    }
    const bool moves_on = moves[1] / steps[1] < 2.5 * moves[0] / steps[0];
    any = any || moves_on;
    // An input that stands quite still meanwhile may be another lab value, and says nothing.
    if (moves[0] > 0.0) lead += moves_on ? 1 : -1;
  }
  return any && lead >= 0;
}

}  // namespace

bool is_target_held(const Table& table, const std::vector<Index>& columns) {
  const std::vector<double>& values = table.columns[columns[0]].values;
  const std::vector<Hold> holds = holds_of(values);
  if (holds.empty()) return false;
  const auto [least, greatest] = std::ranges::minmax(holds, {}, &Hold::value);
  Index fresh = 0;
  Index rows = 0;
  for (const Hold& hold : holds) {
    // There a plant is off or at its limit.
    if (hold.value == 0.0 || hold.value == least.value || hold.value == greatest.value) continue;
    ++fresh;
    rows += hold.rows;
  }
  const bool sorted = std::ranges::is_sorted(holds, {}, &Hold::value) ||
                      std::ranges::is_sorted(holds, std::greater(), &Hold::value);
  return fresh >= kLeastHolds && 5 * rows >= 9 * fresh && !sorted && !is_coarse_signal(holds) &&
         inputs_move_on(table, std::span(columns).subspan(1), holds);
}

void blank_held_target(Table& table, Index column) {
  std::vector<double>& values = table.columns[column].values;
  std::vector<Hold> holds = holds_of(values);
  const Index before = table.rows() - table.columns[column].missing();
  if (std::ssize(holds) == before) return;
  const Index usual = usual_length(holds);
  // A short first run began before the table did.
  if (4 * holds[0].rows < 3 * usual) holds.erase(holds.begin());
  std::ranges::fill(values, kNaN);
  for (const Hold& hold : holds) values[hold.first] = hold.value;
  table.notes.push_back(fmt::format(
      "{} is held for about {} rows while the inputs move, as a lab value is, so only its {} fresh "
      "values count; {} keeps all {}",
      table.header.names[column], usual, holds.size(), option_name("as-is"), before));
}

}  // namespace skerry
