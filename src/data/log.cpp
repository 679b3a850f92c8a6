#include "data/log.hpp"

#include <algorithm>
#include <cmath>

#include "data/statistics.hpp"
#include "skerry/core/errors.hpp"

namespace skerry {
namespace {

using enum Feature::Kind;

// Several units' records, one unit after the other, would be interleaved by sorting.
void check_one_series(const Log& log, const TimeAxis& axis) {
  const auto& numbers = log.numbers;
  if (std::ranges::is_sorted(numbers) || std::ranges::is_sorted(numbers, std::greater())) return;
  Index repeats = 0;
  for (std::size_t r = 1; r < log.times.size(); ++r) repeats += log.times[r] == log.times[r - 1];
  if (4 * repeats < log.table.rows()) return;
  refuse(
      "{}: {} rows repeat the {} of another, so it is unclear which row came before which; "
      "keep the rows of one series, or take the file's order with {}",
      log.table.header.source, repeats, axis.column, option_name("as-is"));
}

Log put_in_order(Table table, const TimeAxis& axis, const Times& times, bool has_lags) {
  if (times.swap_matters(has_lags)) refuse_open_dates(table, axis, times);
  const std::vector<Index> rows = time_order(times.values);
  Log log{std::move(table), pick(times.values, rows), rows};
  for (Index& number : log.numbers) ++number;
  if (!std::ranges::is_sorted(rows)) {
    log.table.keep_rows(rows);
    log.table.notes.push_back(
        fmt::format("the rows are taken in the order of {}, and not in the file's", axis.column));
  }
  const auto is_unknown = [](double time) { return std::isnan(time); };
  const auto first = std::ranges::find_if(log.times, is_unknown);
  if (axis.is_in(log.table.header) && first != log.times.end()) {
    log.table.notes.push_back(fmt::format(
        "rows whose {} cannot be read stay beside their neighbours: {}, such as line {}",
        axis.column, std::ranges::count_if(log.times, is_unknown),
        log.table.lines[first - log.times.begin()]));
  }
  if (has_lags) check_one_series(log, axis);
  return log;
}

Times times_of(const Table& table, const TimeAxis& axis, const DatasetOptions& options,
               double previous = kNaN) {
  if (axis.is_in(table.header)) return read_times(table, axis, options.dates, previous);
  return {std::vector(table.rows(), kNaN), DateOrder::kOpen, {}};
}

bool allows_calendar(const Table& table, const TimeAxis& axis, const DatasetOptions& options) {
  const auto is_time = [&](const std::string& name) {
    return table.header.find(name) == table.header.find(axis.column);
  };
  return axis.kind == TimeAxis::Kind::kDates && std::ranges::none_of(options.ignored, is_time) &&
         (options.inputs.empty() || std::ranges::any_of(options.inputs, is_time));
}

// Validation needs a cycle to come round again.
std::vector<Feature::Kind> cycles_in(const Log& log, const TimeAxis& axis, bool days_are_known) {
  const std::vector<double> known = without_gaps(log.times);
  const double days = (known.back() - known.front()) / kSecondsInDay;
  const double step = axis.step / kSecondsInDay;
  std::vector<Feature::Kind> cycles;
  if (step < 0.6 && days >= 3.0) cycles.push_back(kHour);
  if (step < 4.0 && days >= 20.0 && days_are_known) cycles.push_back(kWeekday);
  if (step < 200.0 && days >= 500.0 && days_are_known) cycles.push_back(kSeason);
  return cycles;
}

}  // namespace

Log training_log(Table train, const std::optional<Table>& test, const DatasetOptions& options,
                 Dataset& dataset) {
  TimeAxis& axis = dataset.map.time;
  if (!options.time.empty() || (!options.as_is && !options.numbers_only)) {
    axis = find_time_axis(train, options.time, options.dates);
  }
  if (axis && train.header.find(axis.column) == train.header.find(options.target)) {
    if (!options.time.empty()) {
      refuse("\"{}\" is the target, so it cannot be the time", axis.column);
    }
    axis = {};
  }
  Times times = times_of(train, axis, options);
  if (!times.swapped.empty() && test) {
    axis.order = times_of(*test, axis, options).order;
    times = times_of(train, axis, options);
  }
  axis.order = times.order;
  Log log = put_in_order(std::move(train), axis, times, options.lags + options.delay > 0);
  axis.measure_steps(log.times);
  if (axis.step == 0.0) axis = {};  // one date for all, such as that of the export
  if (allows_calendar(log.table, axis, options)) {
    dataset.calendar = cycles_in(log, axis, times.swapped.empty());
  }
  return log;
}

Log test_log(Table test, const DatasetOptions& options, const Dataset& dataset) {
  const FeatureMap& map = dataset.map;
  const Times times = times_of(test, map.time, options, map.history.time);
  if (!times.swapped.empty() && !dataset.calendar.empty() && dataset.calendar.back() != kHour) {
    refuse_open_dates(test, map.time, times);
  }
  return put_in_order(std::move(test), map.time, times, map.depth() > 0);
}

}  // namespace skerry
