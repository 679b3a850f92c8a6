#include "data/dataset.hpp"

#include <algorithm>
#include <cmath>

#include "core/text.hpp"
#include "data/delays.hpp"
#include "data/encoder.hpp"
#include "data/held_values.hpp"
#include "data/inputs.hpp"
#include "data/log.hpp"
#include "data/screening.hpp"
#include "data/statistics.hpp"
#include "data/table/cells.hpp"
#include "skerry/core/archive.hpp"
#include "skerry/core/errors.hpp"

namespace skerry {
namespace {

using enum Feature::Kind;

constexpr Index kMostDelayedReadings = 20'000;
constexpr Index kMostCasesForDelays = 4000;
constexpr Index kMostNumbersForDelays = 10'000'000;

// Whether few measurements have the `lags` before them, as with lab values.
bool is_too_rare_for_lags(const Column& target, Index lags) {
  Index run = 0;
  Index usable = 0;
  for (const double value : target.values) {
    run = std::isnan(value) ? 0 : run + 1;
    usable += static_cast<Index>(run > lags);
  }
  const Index rows = std::ssize(target.values);
  return 3 * target.missing() > rows && 10 * usable < rows - target.missing();
}

void check_readings(const Table& table, std::span<const Index> columns) {
  for (const Index c : columns) {
    const std::vector<double>& values = table.columns[c].values;
    const auto huge = std::ranges::find_if(
        values, [](double value) { return std::abs(value) > kLargestReading; });
    if (huge == values.end()) continue;
    refuse("{0}:{1}: {2} is {3}, too large for a reading; if it marks a gap, add {4}={3}",
           table.header.source, table.lines[huge - values.begin()], table.header.names[c], *huge,
           option_name("missing"));
  }
}

struct Cases {
  Samples samples;
  CaseDetails details;
  Index dropped = 0;
};

// Of the rows from `first` on, those that have a target and can be predicted.
Cases take_cases(const Log& log, Encoder& encoder, Index width, Index first, bool complete_only) {
  encoder.bind(log.table.header, true);
  Cases cases;
  std::vector<double> row(width);
  std::vector<double> values;
  const Column& target = log.table.columns[encoder.columns()[0]];
  values.reserve(std::min(log.table.rows() - first, log.table.rows() - target.missing()) * width);
  for (Index r = 0; r < log.table.rows(); ++r) {
    encoder.push(log.table, r, log.times[r]);
    const bool usable = !std::isnan(encoder.target()) &&
                        (complete_only ? encoder.missing_inputs() == 0 : encoder.has_inputs());
    cases.dropped += static_cast<Index>(!usable);
    if (r < first || !usable || !encoder.write_features(row)) continue;
    if (complete_only && std::ranges::any_of(row, [](double v) { return std::isnan(v); })) continue;
    values.insert(values.end(), row.begin(), row.end());
    cases.samples.y.push_back(encoder.target());
    cases.samples.numbers.push_back(log.numbers[r]);
    cases.details.times.push_back(log.times[r]);
    cases.details.places.push_back(encoder.place());
  }
  cases.samples.x = Matrix::transpose_of({values.data(), cases.samples.size(), width, width});
  return cases;
}

// The row from which the last `count` measurements run.
Index start_of_last(const Column& target, Index count) {
  Index r = std::ssize(target.values);
  while (r > 0 && count > 0) count -= static_cast<Index>(!std::isnan(target.values[--r]));
  return r;
}

// An input for which delays matter is taken at those, and any other as it was.
void choose_delays(const Log& log, const Column& target, FeatureMap& map) {
  FeatureMap all = map;
  all.features.clear();
  for (const Feature& feature : map.features) {
    for (Index lag = 0; feature.kind == kReading && feature.lag == 0 && lag <= map.delay; ++lag) {
      all.features.push_back({kReading, feature.input, lag});
    }
  }
  if (all.size() > kMostDelayedReadings) {
    refuse("{} {} gives {} delayed readings to choose from, and the limit is {}",
           option_name("delay"), map.delay, all.size(), kMostDelayedReadings);
  }
  if (all.features.empty()) return;
  const Index count = std::min(kMostCasesForDelays, kMostNumbersForDelays / all.size());
  Encoder encoder(all, {});
  const Samples samples =
      take_cases(log, encoder, all.size(), start_of_last(target, count), false).samples;
  if (samples.size() < kLeastCases) {
    refuse(
        "{} has {} measurements with {} rows before them and no gap in time, and needs at "
        "least {}; shorten {}",
        log.table.header.source, samples.size(), map.delay, kLeastCases, option_name("delay"));
  }
  const std::vector<Feature> found = pick(all.features, find_delays(samples));
  if (map.lags == 0) {
    std::erase_if(map.features, [&](const Feature& feature) {
      return std::ranges::count(found, feature.input, &Feature::input) > 0;
    });
  }
  for (const Feature& feature : found) {
    if (std::ranges::count(map.features, feature) == 0) map.features.push_back(feature);
  }
}

void choose_features(const Log& log, const Column& target, const DatasetOptions& options,
                     Dataset& dataset) {
  FeatureMap& map = dataset.map;
  map.lags = options.lags;
  map.delay = options.delay;
  if (map.lags > 0 && !map.inputs.empty() && !options.numbers_only &&
      is_too_rare_for_lags(target, map.lags)) {
    map.delay = std::max(map.delay, std::exchange(map.lags, 0));
    dataset.notes.push_back(
        fmt::format("{} is measured too rarely to be lagged, so only the inputs are, as by {} {}",
                    map.target, option_name("delay"), map.delay));
  }
  if (map.inputs.empty() && map.lags == 0) {
    refuse("{} has no column to predict {} from; for a series, add {} N", log.table.header.source,
           map.target, option_name("lags"));
  }
  const auto check_size = [](Index features) {
    if (features <= kMostFeatures) return;
    refuse("the model would have {} inputs, lags included, and the limit is {}; use {}", features,
           kMostFeatures, option_name("inputs"));
  };
  check_size((1 + std::ranges::count(map.words, std::vector<std::string>())) * (map.lags + 1) - 1);
  map.list_features();
  if (map.delay > 0) choose_delays(log, target, map);
  check_size(map.size());
}

// "dropped 12 of 300 rows of plant.csv for gaps, most in flow (9, such as "Bad" on line 17)"
std::string describe_gaps(const Table& table, std::span<const Index> columns, const char* what,
                          Index rows) {
  const auto gaps_in = [&](Index c) {
    const Column& column = table.columns[c];
    if (column.kind != ColumnKind::kLabel) return column.missing();
    return std::ranges::count_if(indices(table.rows()),
                                 [&](Index r) { return word_key(column, r).empty(); });
  };
  const Index worst = std::ranges::max(columns, {}, gaps_in);
  const Column& column = table.columns[worst];
  std::string example;
  for (Index r = 0; r < table.rows() && example.empty() && column.kind == ColumnKind::kNumeric;
       ++r) {
    if (column.text(r).empty()) continue;
    example = fmt::format(", such as {} on line {}", table::quote(column.text(r)), table.lines[r]);
  }
  const std::string cause = gaps_in(worst) == 0
                                ? "rare or new words"
                                : fmt::format("gaps, most in {} ({}{})", table.header.names[worst],
                                              gaps_in(worst), example);
  return fmt::format("{} {} of {} rows of {} for {}", what, rows, table.rows(), table.header.source,
                     cause);
}

Cases take_enough(const Log& log, Encoder& encoder, Index least, const DatasetOptions& options,
                  Dataset& dataset) {
  const Table& table = log.table;
  const FeatureMap& map = dataset.map;
  for (const std::string& note : table.notes) {
    dataset.notes.push_back(table.header.source + ": " + note);
  }
  // The delays were chosen without the table's first rows.
  const Index first = encoder.place() == 0 ? std::min(map.delay, table.rows()) : 0;
  Cases cases = take_cases(log, encoder, map.size(), first, options.numbers_only);
  const std::span<const Index> columns = encoder.columns();
  check_readings(table, columns);

  std::vector<std::string> notes;
  const Index unmeasured = table.columns[columns[0]].missing();
  if (cases.dropped > 0 && !(dataset.held && cases.dropped == unmeasured)) {
    const auto causes = cases.dropped == unmeasured ? columns.first(1) : columns;
    notes.push_back(describe_gaps(table, causes, "dropped", cases.dropped));
  }
  Index pauses = 0;
  for (Index r = 1; r < table.rows() && map.depth() > 0; ++r) {
    pauses += static_cast<Index>(map.time.rows_missed(log.times[r - 1], log.times[r]) > 0);
  }
  if (pauses > 0) {
    notes.push_back(
        fmt::format("{}: gaps in time, which no lag crosses: {}", table.header.source, pauses));
  }
  if (cases.samples.size() < least) {
    if (dataset.held) notes.emplace_back("a value that is held counts once");
    refuse("{} has {} usable rows{}, and needs at least {}{}{}", table.header.source,
           cases.samples.size(), map.depth() > 0 ? " with complete lags" : "", least,
           notes.empty() ? "" : "; ", join(notes, "; "));
  }
  if (const Index filled = std::ssize(cases_with_gaps(cases.samples.x)); filled > 0) {
    notes.push_back(describe_gaps(table, columns.subspan(1), "estimated inputs in", filled));
  }
  std::ranges::copy(notes, std::back_inserter(dataset.notes));
  return cases;
}

// The test table's columns for the training table's.
std::vector<Index> match_columns(const Table& test, const Table& train,
                                 std::vector<Index> columns) {
  const std::string_view purpose = ", which the model needs";
  test.require_numeric(train.header.names[columns[0]], purpose);
  for (Index& column : columns) {
    const std::string& name = train.header.names[column];
    const bool had_numbers = train.columns[column].kind == ColumnKind::kNumeric;
    column = test.header.require(name, purpose);
    const ColumnKind kind = test.columns[column].kind;
    if (!had_numbers || kind == ColumnKind::kEmpty) continue;
    test.require_numeric(name);
    if (kind == ColumnKind::kSwitch) {
      refuse("{}: column \"{}\" holds words, where the training table has numbers",
             test.header.source, name);
    }
  }
  return columns;
}

void fill_gaps(Dataset& dataset) {
  dataset.imputer = Imputer::of(dataset.train.x);
  for (auto [samples, details] : {std::pair(&dataset.train, &dataset.train_details),
                                  std::pair(&dataset.test, &dataset.test_details)}) {
    details->gap_cases = cases_with_gaps(samples->x);
    details->with_gaps = samples->x.pick_columns(details->gap_cases);
    dataset.imputer.fill(samples->x);
  }
}

void reopen_gaps(Samples& samples, const CaseDetails& details) {
  for (Index j = 0; j < samples.inputs(); ++j) {
    for (Index g = 0; g < details.with_gaps.columns(); ++g) {
      samples.x(j, details.gap_cases[g]) = details.with_gaps(j, g);
    }
  }
}

}  // namespace

Dataset make_dataset(Table train, std::optional<Table> test, const DatasetOptions& options) {
  Dataset dataset;
  FeatureMap& map = dataset.map;
  const bool screens_logs = !options.as_is && !options.numbers_only;
  if (train.rows() == 0 || (test && test->rows() == 0)) refuse("a table has no rows");
  train.require_numeric(options.target, ", which is the target");
  if (!options.as_is) blank_false_readings(train);
  if (!options.as_is && test) blank_false_readings(*test);

  Log log = training_log(std::move(train), test, options, dataset);
  const std::vector<Index> columns = choose_inputs(log.table, options, dataset);
  dataset.held = screens_logs && is_target_held(log.table, columns);
  if (dataset.held) blank_held_target(log.table, columns[0]);
  // A series may well rest for a while.
  if (!options.as_is && options.lags == 0) blank_frozen_target(log.table, columns);
  choose_features(log, log.table.columns[columns[0]], options, dataset);

  Encoder encoder(map, {});
  Cases cases = take_enough(log, encoder, kLeastCases, options, dataset);
  dataset.train = std::move(cases.samples);
  dataset.train_details = std::move(cases.details);
  dataset.dropped = cases.dropped;
  map.history = encoder.history();
  map.history.place = 0;  // service counts its own rows
  if (!options.as_is) {
    std::ranges::copy(doubts(log.table, columns, map.lags > 0), std::back_inserter(dataset.notes));
  }
  if (test) {
    const std::vector<Index> own = match_columns(*test, log.table, columns);
    log = test_log(std::move(*test), options, dataset);
    if (screens_logs && (dataset.held || is_target_held(log.table, own))) {
      blank_held_target(log.table, own[0]);
    }
    cases = take_enough(log, encoder, 1, options, dataset);
    dataset.test = std::move(cases.samples);
    dataset.test_details = std::move(cases.details);
  }
  fill_gaps(dataset);
  return dataset;
}

Samples with_calendar(Samples samples, std::span<const double> times,
                      const std::vector<Feature>& features) {
  const Index own = samples.inputs();
  Matrix x(own + std::ssize(features), samples.size());
  copy(samples.x, x.all().band(0, own));
  for (Index j = own; j < x.rows(); ++j) {
    for (Index s = 0; s < x.columns(); ++s) x(j, s) = features[j - own].at_time(times[s]);
  }
  samples.x = std::move(x);
  return samples;
}

void Dataset::add_calendar(const std::vector<Feature>& features) {
  if (test.size() > 0 && without_gaps(test_details.times).empty()) {
    refuse("the test table has no times in a column \"{}\", which the model needs",
           map.time.column);
  }
  reopen_gaps(train, train_details);
  reopen_gaps(test, test_details);
  train = with_calendar(std::move(train), train_details.times, features);
  if (test.size() > 0) test = with_calendar(std::move(test), test_details.times, features);
  map.features.insert(map.features.end(), features.begin(), features.end());
  for (const std::string& column : map.time.columns()) std::erase(left_out, column);
  fill_gaps(*this);
}

std::vector<double> CaseDetails::by_case(std::span<const double> values) const {
  std::vector<double> all(places.size());
  for (std::size_t g = 0; g < values.size(); ++g) all[gap_cases[g]] = values[g];
  return all;
}

void CaseDetails::fields(Archive& archive) {
  archive("times", times);
  archive("places", places);
  archive("gap_cases", gap_cases);
  archive("with_gaps", with_gaps);
}

void Dataset::fields(Archive& archive) {
  archive("map", map);
  archive("imputer", imputer);
  archive("train", train);
  archive("test", test);
  archive("train_details", train_details);
  archive("test_details", test_details);
  archive("held", held);
  archive("calendar", calendar);
  archive("dropped", dropped);
  archive("left_out", left_out);
  archive("notes", notes);
}

}  // namespace skerry
