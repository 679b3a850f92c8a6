#include "data/timeline.hpp"

#include <algorithm>
#include <cmath>

#include "data/samples.hpp"
#include "data/statistics.hpp"
#include "data/table/cells.hpp"
#include "skerry/core/archive.hpp"
#include "skerry/core/errors.hpp"

namespace skerry {
namespace {

using Kind = TimeAxis::Kind;

constexpr Index kManyRows = 1'000'000;
constexpr Index kCellsTried = 200;

Index count_known(std::span<const double> times) {
  return std::ranges::count_if(times, [](double time) { return !std::isnan(time); });
}

// From each known time to the next.
std::vector<double> steps_of(std::span<const double> times) {
  std::vector<double> steps;
  double last = kNaN;
  for (const double time : times) {
    if (!std::isnan(time - last)) steps.push_back(time - last);
    if (!std::isnan(time)) last = time;
  }
  return steps;
}

// How many steps go against the way of the rest.
Index steps_against(std::span<const double> times) {
  const std::vector<double> steps = steps_of(times);
  return std::min(std::ranges::count_if(steps, [](double step) { return step > 0.0; }),
                  std::ranges::count_if(steps, [](double step) { return step < 0.0; }));
}

double span_of(std::span<const double> times) {
  double earliest = kInfinity;
  double latest = -kInfinity;
  for (const double time : times) {
    earliest = std::min(earliest, time);
    latest = std::max(latest, time);
  }
  return latest - earliest;
}

std::vector<double> read_dates(const Column& column, StampReader& reader) {
  std::vector<double> times = column.values;
  for (Index r = 0; r < std::ssize(times); ++r) {
    times[r] = std::isnan(times[r]) ? reader.stamp(column.text(r)) : numbered_date(times[r]);
  }
  return times;
}

// A spreadsheet may have saved them as fractions of a day.
std::vector<double> read_clocks(const Column& column) {
  StampReader reader(DateOrder::kOpen);
  std::vector<double> clocks = column.values;
  for (Index r = 0; r < std::ssize(clocks); ++r) {
    const bool is_fraction = clocks[r] >= 0.0 && clocks[r] <= 1.0;
    clocks[r] = is_fraction ? std::round(clocks[r] * kSecondsInDay) : reader.clock(column.text(r));
  }
  return clocks;
}

// Each clock is taken to be the one nearest to the last, so that they run on past midnight.
std::vector<double> run_on(std::vector<double> clocks, double last) {
  for (double& clock : clocks) {
    if (!std::isnan(last)) clock = last + std::remainder(clock - last, kSecondsInDay);
    if (!std::isnan(clock)) last = clock;
  }
  return clocks;
}

// Refuses a date that reads only in another order than the rest.
void check_one_order(const Table& table, Index column, const Times& chosen, const Times& other) {
  for (Index r = 0; r < table.rows(); ++r) {
    if (!std::isnan(chosen.values[r]) || std::isnan(other.values[r])) continue;
    refuse("{}:{}: {} in column {} is a date only as {}, but the column is read as {}",
           table.header.source, table.lines[r], table::quote(table.columns[column].text(r)),
           table::quote(table.header.names[column]), name_of(other.order), name_of(chosen.order));
  }
}

Times settle_dates(const Table& table, Index column, DateOrder given, DateOrder preferred) {
  using enum DateOrder;
  StampReader first(given);
  Times times{read_dates(table.columns[column], first), kOpen, {}};
  if (!first.needed_order()) return times;

  const auto read_as = [&](DateOrder order) {
    StampReader reader(order);
    return Times{read_dates(table.columns[column], reader), order, {}};
  };
  Times best = read_as(kDayFirst);
  Times other = read_as(kMonthFirst);
  const Index lead = count_known(best.values) - count_known(other.values);
  if (lead < 0 || (lead == 0 && preferred == kMonthFirst)) std::swap(best, other);
  if (given != kOpen) {
    times.order = given;
    check_one_order(table, column, times, best);
    return times;
  }
  // 24-03-01 also reads as 24 March 2001; but the year is the field that changes least.
  Times year_first = read_as(kYearFirst);
  const Index years_lead = count_known(year_first.values) - count_known(best.values);
  const auto beats = [&](const Times& rival) {
    return span_of(year_first.values) < span_of(rival.values) &&
           steps_against(year_first.values) <= steps_against(rival.values);
  };
  const bool likelier = beats(best) && (lead != 0 || beats(other));
  if (years_lead > 0 || (years_lead == 0 && (preferred == kYearFirst || likelier))) {
    return year_first;
  }
  check_one_order(table, column, best, other);
  const auto is_same = [](double a, double b) { return !std::islessgreater(a, b); };
  if (lead != 0 || preferred == best.order) return best;
  if (!std::ranges::equal(best.values, other.values, is_same)) best.swapped = other.values;
  best.order = kOpen;
  return best;
}

bool mostly_read(const Column& column, std::span<const double> times) {
  Index filled = 0;
  for (Index r = 0; r < std::ssize(times); ++r) {
    const bool has_text = table::classify(column.text(r)) > table::CellKind::kGap;
    filled += static_cast<Index>(has_text || !std::isnan(column.values[r]));
  }
  return filled > 0 && 10 * count_known(times) >= 9 * filled;
}

// Judged by some of its cells.
Kind kind_of(const Column& whole) {
  const Column column = whole.pick(evenly_spaced(std::ssize(whole.values), kCellsTried));
  if (mostly_read(column, read_clocks(column))) return Kind::kClocks;
  std::vector<double> times(column.values.size(), kNaN);
  for (const auto order : {DateOrder::kDayFirst, DateOrder::kMonthFirst, DateOrder::kYearFirst}) {
    StampReader reader(order);
    std::ranges::transform(times, read_dates(column, reader), times.begin(),
                           [](double a, double b) { return std::fmax(a, b); });
  }
  return mostly_read(column, times) ? Kind::kDates : Kind::kNone;
}

// Unlike durations, a log's clocks nearly always go one way.
bool runs_one_way(std::span<const double> times) {
  std::vector<double> steps = steps_of(times);
  std::erase(steps, 0.0);
  return 20 * steps_against(times) < std::ssize(steps);
}

// A column of dates alone takes its times of day from a column beside it.
TimeAxis axis_of(const Table& table, Index c, Kind kind) {
  TimeAxis axis;
  axis.kind = kind;
  axis.column = table.header.names[c];
  if (kind != Kind::kDates) return axis;
  const Column some = table.columns[c].pick(evenly_spaced(table.rows(), kCellsTried));
  StampReader reader(DateOrder::kDayFirst);
  const auto has_clock = [](double time) { return std::abs(std::fmod(time, kSecondsInDay)) > 0.0; };
  if (std::ranges::any_of(read_dates(some, reader), has_clock)) return axis;
  for (const Index beside : {c + 1, c - 1}) {
    if (beside < 0 || beside == std::ssize(table.columns)) continue;
    const Column& column = table.columns[beside];
    const bool may_be = column.kind == ColumnKind::kDate || table.header.find("time") == beside;
    if (!may_be || kind_of(column) != Kind::kClocks) continue;
    axis.clock_column = table.header.names[beside];
    break;
  }
  return axis;
}

TimeAxis named_axis(const Table& table, const std::string& name) {
  const std::string purpose = fmt::format(", which {} names", option_name("time"));
  const Index c = table.header.require(name, purpose);
  const ColumnKind cells = table.columns[c].kind;
  const Kind kind = cells == ColumnKind::kNumeric ? Kind::kNumbers : kind_of(table.columns[c]);
  if (kind == Kind::kNone) {
    refuse("{}: column {}{}, holds neither numbers nor time stamps such as 2024-01-31 06:30",
           table.header.source, table::quote(name), purpose);
  }
  for (const Index dates : table.columns_of(ColumnKind::kDate)) {
    if (kind != Kind::kClocks || kind_of(table.columns[dates]) != Kind::kDates) continue;
    TimeAxis both = axis_of(table, dates, Kind::kDates);
    if (both.clock_column == table.header.names[c]) return both;
  }
  return axis_of(table, c, kind);
}

}  // namespace

bool TimeAxis::is_in(const TableHeader& header) const {
  const auto is_there = [&](const std::string& name) { return header.find(name).has_value(); };
  return *this && std::ranges::all_of(columns(), is_there);
}

std::vector<std::string> TimeAxis::columns() const {
  if (!*this) return {};
  return clock_column.empty() ? std::vector{column} : std::vector{column, clock_column};
}

void TimeAxis::measure_steps(std::span<const double> times) {
  std::vector<double> steps = steps_of(times);
  std::erase(steps, 0.0);
  if (steps.empty()) return;
  step = quantile(steps, 0.5);
  const auto is_usual = [this](double other) { return std::abs(other - step) < 0.25 * step; };
  // Where samples come at no fixed pace, only a long pause is a gap.
  const bool is_regular = 2 * std::ranges::count_if(steps, is_usual) > std::ssize(steps);
  longest_step = (is_regular ? 1.5 : 5.0) * step;
}

Index TimeAxis::rows_missed(double before, double after) const {
  if (after < before) return kManyRows;
  if (!(after - before > longest_step)) return 0;
  return std::lround(std::clamp<double>((after - before) / step - 1.0, 1.0, kManyRows));
}

void TimeAxis::fields(Archive& archive) {
  archive("kind", kind);
  archive("column", column);
  archive("clock_column", clock_column);
  archive("order", order);
  archive("step", step);
  archive("longest_step", longest_step);
}

TimeAxis find_time_axis(const Table& table, const std::string& name, DateOrder given) {
  if (!name.empty()) return named_axis(table, name);
  std::vector<TimeAxis> axes;
  TimeAxis clocks;
  for (const Index c : table.columns_of(ColumnKind::kDate)) {
    const Kind kind = kind_of(table.columns[c]);
    if (kind == Kind::kDates) axes.push_back(axis_of(table, c, kind));
    if (kind == Kind::kClocks && !clocks &&
        runs_one_way(run_on(read_clocks(table.columns[c]), kNaN))) {
      clocks = axis_of(table, c, kind);
    }
  }
  if (axes.size() < 2) return axes.empty() ? clocks : axes[0];

  // The column that tells most rows apart serves, if the others then ascend too.
  std::vector<std::vector<double>> times;
  std::vector<Index> distinct;
  for (const TimeAxis& axis : axes) {
    const auto& values = times.emplace_back(read_times(table, axis, given).values);
    std::vector<double> steps = steps_of(pick(values, time_order(values)));
    std::erase(steps, 0.0);
    distinct.push_back(std::ssize(steps));
  }
  const Index best = std::ranges::max_element(distinct) - distinct.begin();
  const std::vector<Index> order = time_order(times[best]);
  for (std::size_t a = 0; a < axes.size(); ++a) {
    const auto goes_back = [](double step) { return step < 0.0; };
    if (std::ranges::none_of(steps_of(pick(times[a], order)), goes_back)) continue;
    refuse("{}: columns {} and {} put the rows in different orders; name the time column with {}",
           table.header.source, table::quote(axes[best].column), table::quote(axes[a].column),
           option_name("time"));
  }
  return axes[best];
}

bool Times::swap_matters(bool gaps_matter) const {
  if (swapped.empty()) return false;
  const std::vector<Index> rows = time_order(values);
  if (rows != time_order(swapped)) return true;
  const auto gaps = [&rows](const std::vector<double>& times) {
    const std::vector<double> sorted = pick(times, rows);
    TimeAxis axis;
    axis.measure_steps(sorted);
    std::vector<Index> missed;
    for (const double step : steps_of(sorted)) missed.push_back(axis.rows_missed(0.0, step));
    return missed;
  };
  return gaps_matter && gaps(values) != gaps(swapped);
}

Times read_times(const Table& table, const TimeAxis& axis, DateOrder given, double previous) {
  const Index c = table.header.require(axis.column, ", which is the time");
  if (axis.kind == Kind::kNumbers) return {table.columns[c].values, DateOrder::kOpen, {}};
  if (axis.kind == Kind::kClocks) {
    return {run_on(read_clocks(table.columns[c]), previous), DateOrder::kOpen, {}};
  }
  Times times = settle_dates(table, c, given, axis.order);
  if (axis.clock_column.empty()) return times;
  const std::vector<double> clocks =
      read_clocks(table.columns[table.header.require(axis.clock_column, ", which is the time")]);
  for (std::vector<double>* dates : {&times.values, &times.swapped}) {
    std::transform(dates->begin(), dates->end(), clocks.begin(), dates->begin(), std::plus());
  }
  return times;
}

void refuse_open_dates(const Table& table, const TimeAxis& axis, const Times& times) {
  Index r = 0;
  while (r + 1 < table.rows() && !std::islessgreater(times.values[r], times.swapped[r])) ++r;
  refuse(
      "{0}:{1}: {2} in column {3} could be {4:.10} or {5:.10}; say which with {6} dmy or {6} mdy",
      table.header.source, table.lines[r],
      table::quote(table.columns[table.header.require(axis.column)].text(r)),
      table::quote(axis.column), spell_time(times.values[r]), spell_time(times.swapped[r]),
      option_name("dates"));
}

std::vector<Index> time_order(std::span<const double> times) {
  std::vector<double> keys(times.begin(), times.end());
  const auto known = std::ranges::find_if(keys, [](double time) { return !std::isnan(time); });
  double last = known == keys.end() ? 0.0 : *known;
  Index rises = 0;
  for (double& key : keys) {
    if (std::isnan(key)) key = last;
    rises += static_cast<Index>(key > last) - static_cast<Index>(key < last);
    last = key;
  }
  std::vector<Index> rows = indices(std::ssize(keys));
  if (rises < 0) std::ranges::reverse(rows);
  std::ranges::stable_sort(rows, {}, [&keys](Index r) { return keys[r]; });
  return rows;
}

}  // namespace skerry
