#include "data/screening.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <map>

#include "core/text.hpp"
#include "data/statistics.hpp"
#include "data/table/cells.hpp"
#include "skerry/core/errors.hpp"

namespace skerry {
namespace {

constexpr std::array kGapCodes{999.0,   999.25,  999.9,   999.99,  9999.0,  9999.9,
                               9999.99, 32767.0, 32768.0, 65535.0, 99999.0, 999999.0};
constexpr std::array kCounterNames{"#", "no", "no.", "nr", "nr.", "id", "index", "row", "record"};
constexpr Index kLeastFrozenRows = 20;
constexpr std::size_t kMostNamed = 5;

struct Range {
  double least = kInfinity;
  double greatest = -kInfinity;
};

// Gaps are passed over.
Range range_without(const std::vector<double>& values, double left_out) {
  Range range;
  for (const double value : values) {
    if (value == left_out) continue;
    range = {std::min(range.least, value), std::max(range.greatest, value)};
  }
  return range;
}

bool is_far_from(Range rest, double value) {
  const double width = rest.greatest - rest.least;
  return width > 0.0 && std::max(rest.least - value, value - rest.greatest) > 5.0 * width;
}

bool is_gap_code(const std::vector<double>& values, double extreme) {
  if (std::ranges::count(kGapCodes, std::abs(extreme)) == 0) return false;
  const Range rest = range_without(values, extreme);
  const bool sole_negative = extreme < 0.0 && rest.least >= 0.0 && rest.greatest > rest.least;
  return sole_negative || is_far_from(rest, extreme);
}

std::string some_of(std::vector<std::string> names) {
  if (names.size() > kMostNamed) {
    names[kMostNamed - 1] = fmt::format("and {} more", names.size() - kMostNamed + 1);
    names.resize(kMostNamed);
  }
  return join(names, ", ");
}

void blank_gap_codes(Table& table) {
  std::map<double, std::vector<std::string>> users;
  for (const Index c : table.columns_of(ColumnKind::kNumeric)) {
    Column& column = table.columns[c];
    const Range range = range_without(column.values, kNaN);
    for (const double extreme : {range.least, range.greatest}) {
      if (!is_gap_code(column.values, extreme)) continue;
      users[extreme].push_back(table.header.names[c]);
      std::ranges::replace(column.values, extreme, kNaN);
    }
  }
  for (const auto& [code, names] : users) {
    table.notes.push_back(fmt::format("{} is taken as a gap in {}; {} keeps it", code,
                                      some_of(names), option_name("as-is")));
  }
}

// As a spreadsheet's AutoSum leaves it, with no label. The cells may have been rounded.
bool ends_with_sums(const Table& table) {
  Index sums = 0;
  Index others = 0;
  for (const Index c : table.columns_of(ColumnKind::kNumeric)) {
    const std::vector<double>& values = table.columns[c].values;
    const double last = values.back();
    if (std::isnan(last)) continue;
    double sum = -last;
    for (const double value : values) sum += std::isnan(value) ? 0.0 : value;
    const bool stands_out = is_far_from(range_without(values, last), last);
    ++(stands_out && std::abs(sum - last) < 1e-3 * std::abs(last) ? sums : others);
  }
  return table.rows() > kLeastCases && sums > 0 && 2 * sums >= others;
}

struct Stretch {
  Index first;
  Index end;
};

// Long runs of one value in a column that otherwise changes in nine rows of ten. Zero and the
// extremes are left alone: there a plant is off or at its limit.
std::vector<Stretch> frozen_stretches(const std::vector<double>& values) {
  std::vector<Stretch> stretches;
  Index live_rows = 0;
  Index changes = 0;
  for (Index first = 0, end = 1; first < std::ssize(values); first = end++) {
    while (end < std::ssize(values) && values[end] == values[first]) ++end;
    if (end - first >= kLeastFrozenRows) {
      stretches.push_back({first, end});
    } else if (!std::isnan(values[first])) {
      live_rows += end - first;
      ++changes;
    }
  }
  if (stretches.empty() || live_rows < kLeastFrozenRows || 10 * changes < 9 * live_rows) return {};
  const Range range = range_without(values, kNaN);
  std::erase_if(stretches, [&](Stretch stretch) {
    const double value = values[stretch.first];
    return value == 0.0 || value == range.least || value == range.greatest;
  });
  return stretches;
}

bool most_move(const Table& table, std::span<const Index> columns, Stretch stretch) {
  Index lead = 0;
  for (const Index c : columns) {
    const std::vector<double>& values = table.columns[c].values;
    for (Index r = stretch.first + 1; r < stretch.end; ++r) {
      lead += std::islessgreater(values[r - 1], values[r]) ? 1 : -1;
    }
  }
  return lead > 0;
}

std::string place_of(const Table& table, Index column, Stretch stretch) {
  return fmt::format("{} (lines {} to {})", table.header.names[column], table.lines[stretch.first],
                     table.lines[stretch.end - 1]);
}

// The value that fills a column, as zero does while a plant is off, is not the wild one.
std::string wild_value(const Table& table, const std::vector<Index>& columns) {
  for (const Index c : columns) {
    if (table.columns[c].kind != ColumnKind::kNumeric) continue;
    const std::vector<double>& values = table.columns[c].values;
    const Range range = range_without(values, kNaN);
    const Index known = table.rows() - table.columns[c].missing();
    for (const double extreme : {range.least, range.greatest}) {
      const bool is_common =
          std::ranges::count(values, extreme) * (extreme == 0.0 ? 20 : 2) > known;
      if (is_common || !is_far_from(range_without(values, extreme), extreme)) continue;
      return fmt::format(
          "{0} on line {1} lies far from the other values of {2}; if it is no reading, add {3} "
          "'{2}={0}'",
          extreme, table.lines[std::ranges::find(values, extreme) - values.begin()],
          table.header.names[c], option_name("missing"));
    }
  }
  return "";
}

bool is_clock(std::span<const double> values) {
  const double step = values[1] - values[0];
  return std::ranges::adjacent_find(values, [step](double before, double after) {
           return !(std::abs(after - before - step) < 1e-6 * std::abs(step));
         }) == values.end();
}

}  // namespace

void blank_false_readings(Table& table) {
  if (ends_with_sums(table)) {
    table.notes.push_back(fmt::format("line {} is taken as totals", table.lines.back()));
    table.keep_rows(indices(table.rows() - 1));
  }
  blank_gap_codes(table);
}

void blank_frozen_target(Table& table, const std::vector<Index>& columns) {
  Column& target = table.columns[columns[0]];
  std::vector<std::string> places;
  for (const Stretch stretch : frozen_stretches(target.values)) {
    if (!most_move(table, std::span(columns).subspan(1), stretch)) continue;
    places.push_back(place_of(table, columns[0], stretch));
    for (Index r = stretch.first + 1; r < stretch.end; ++r) target.values[r] = kNaN;
  }
  if (places.empty()) return;
  table.notes.push_back(fmt::format("a frozen sensor is taken as a gap: {}; {} keeps it",
                                    some_of(places), option_name("as-is")));
}

// A record may be repeated or lost, and the rows may have been sorted by something else.
bool is_named_counter(const Table& table, Index column) {
  if (std::ranges::count(kCounterNames, table::fold(table.header.names[column])) == 0) return false;
  std::vector<double> values = without_gaps(table.columns[column].values);
  std::ranges::sort(values);
  Index in_step = 1;
  for (std::size_t r = 1; r < values.size(); ++r) in_step += values[r] == values[r - 1] + 1.0;
  return 5 * in_step >= 4 * table.rows();
}

bool is_earlier_prediction(const TableHeader& header, Index column) {
  std::string_view name = header.names[column];
  while (name.starts_with(kEarlier)) name.remove_prefix(kEarlier.size());
  return std::ranges::count(kPredictedColumns, name) > 0 &&
         std::ranges::all_of(std::span(kPredictedColumns).first(4), [&](const char* added) {
           return std::ranges::count(header.names, added) > 0;
         });
}

std::vector<std::string> doubts(const Table& table, const std::vector<Index>& columns,
                                bool has_lags) {
  std::vector<std::string> constant;
  std::vector<std::string> frozen;
  std::vector<std::string> copies;
  std::vector<std::string> clocks;
  for (const Index c : std::span(columns).subspan(1)) {
    const std::string& name = table.header.names[c];
    const std::vector<double>& values = table.columns[c].values;
    std::vector<double> x;
    std::vector<double> y;
    for (Index r = 0; r < table.rows(); ++r) {
      if (std::isnan(values[r] + table.columns[columns[0]].values[r])) continue;
      x.push_back(values[r]);
      y.push_back(table.columns[columns[0]].values[r]);
    }
    if (x.size() < 2 || table.columns[c].kind == ColumnKind::kLabel) continue;
    const auto stretches = frozen_stretches(values);
    if (deviation(x) == 0.0) constant.push_back(name);
    if (!stretches.empty()) frozen.push_back(place_of(table, c, stretches[0]));
    if (columns.size() > 2 && std::abs(correlation(x, y)) > 0.9999) copies.push_back(name);
    if (has_lags && is_clock(values)) clocks.push_back(name);
  }

  std::vector<std::string> notes;
  const auto note = [&notes](const std::string& what, const std::vector<std::string>& names) {
    if (!names.empty()) notes.push_back(fmt::format("{}: {}", what, some_of(names)));
  };
  note("never changes, so nothing is learnt of its effect", constant);
  note("stands still for a while, as a frozen sensor does", frozen);
  note(fmt::format("warning: all but a copy of the target, so {} it unless it is known first",
                   option_name("ignore")),
       copies);
  note(fmt::format("counts time, so the model carries its trend on; {} it if that may not last",
                   option_name("ignore")),
       clocks);
  for (const Index c : table.columns_of(ColumnKind::kNumeric)) {
    const std::vector<double>& values = table.columns[c].values;
    if (!has_lags || c == columns[0] || values[1] >= values[0] || !is_clock(values)) continue;
    notes.push_back(
        fmt::format("warning: {0} counts down; if the newest row comes first, add {1} '{0}'",
                    table.header.names[c], option_name("time")));
  }
  if (const std::string wild = wild_value(table, columns); !wild.empty()) {
    notes.push_back("warning: " + wild);
  }
  return notes;
}

}  // namespace skerry
