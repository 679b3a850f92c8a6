#include "fit/preparation.hpp"

#include <algorithm>
#include <filesystem>

#include "core/text.hpp"
#include "data/statistics.hpp"
#include "fit/calendar.hpp"
#include "fit/evaluation_table.hpp"
#include "fit/gap_cases.hpp"
#include "skerry/core/errors.hpp"
#include "skerry/core/random.hpp"
#include "study/point_files.hpp"

namespace skerry {
namespace {

// Commas separate names, unless the whole text is a column's name.
std::vector<std::string> column_names(const std::vector<std::string>& lists,
                                      const TableHeader& header) {
  std::vector<std::string> names;
  for (const std::string& given : lists) {
    std::ranges::copy(header.find(given) ? std::vector{given} : split(given, ','),
                      std::back_inserter(names));
  }
  return names;
}

}  // namespace

FitTables read_tables(const FitOptions& options) {
  if (!options.train) refuse("the study file names no table; add train = \"FILE.csv\"");
  const auto read = [&options](const std::string& path) {
    return is_hdf5(path) ? read_evaluation_table(path)
                         : EvaluationTable{read_table(path, options.table), {}, {}};
  };
  EvaluationTable train = read(*options.train);
  FitTables tables{std::move(train.table), {}, train.results, train.goal};
  if (options.test) tables.test = read(*options.test).table;
  return tables;
}

Dataset prepare_dataset(FitTables tables, const FitOptions& options) {
  const Table& train = tables.train;
  if (!options.inputs.empty() && !options.ignore.empty()) {
    refuse("give {} or {}, not both", option_name("inputs"), option_name("ignore"));
  }
  if (!options.target && tables.default_target.empty()) {
    refuse("{} is missing; it names the column to predict, one of {}", option_name("target"),
           join(pick(train.header.names, train.columns_of(ColumnKind::kNumeric)), ", "));
  }
  DatasetOptions wanted{.target = options.target.value_or(tables.default_target),
                        .inputs = column_names(options.inputs, train.header),
                        .ignored = column_names(options.ignore, train.header),
                        .lags = options.lags.value_or(0),
                        .as_is = !options.screened,
                        .delay = options.delay.value_or(0),
                        .time = options.time,
                        .dates = date_order_named(options.dates),
                        .numbers_only = !options.read_as_logs};
  for (const std::string& name : tables.results) {
    const bool is_target = train.header.find(wanted.target) == train.header.find(name);
    if (wanted.inputs.empty() && !is_target) wanted.ignored.push_back(name);
  }
  // A simulator's values are exact, and its rows are no log.
  wanted.as_is = wanted.as_is || !tables.results.empty();
  Dataset data = make_dataset(std::move(tables.train), std::move(tables.test), wanted);
  add_helpful_calendar(data);
  return data;
}

std::string checksum(const Dataset& data) {
  std::uint64_t sum = 0;
  for (const Samples* samples : {&data.train, &data.test}) {
    for (Index j = 0; j < samples->inputs(); ++j) sum = mix_numbers(sum, samples->x.row(j));
    sum = mix_numbers(sum, samples->y);
  }
  return fmt::format("{:016x}", sum);
}

CrossValidation plan_validation(Dataset data, const FitOptions& options) {
  CrossValidation cv;
  cv.data = std::move(data);
  const Samples& train = cv.data.train;
  const FeatureMap& map = cv.data.map;
  const bool is_log = options.ordered || map.time || map.lags + map.delay > 0;
  cv.split = is_log                           ? Split::kForward
             : neighbours_share_errors(train) ? split_for_serial(train)
                                              : Split::kShuffled;
  cv.folds = make_folds(train, cv.split, *options.search.seed);
  cv.learnt = cases_worth_learning(cv.data);
  for (Fold& fold : cv.folds) {
    std::vector<Index> kept;
    std::ranges::set_intersection(fold.learnt, cv.learnt, std::back_inserter(kept));
    if (std::ssize(kept) >= kLeastCases) fold.learnt = std::move(kept);
  }
  cv.offered = choose_candidates(options, train, map, cv.split);
  return cv;
}

void describe(const CrossValidation& cv, const FitOptions& options, Fit& fit) {
  fit.model.kind = options.model.name;
  FitReport& report = fit.report;
  report.compared[0].name = fit.model.kind;
  report.source = std::filesystem::path(options.train.value_or("")).filename().string();
  report.split = name_of(cv.split);
  report.folds = std::ssize(cv.folds);
  report.dropped = cv.data.dropped;
  report.left_out = cv.data.left_out;
  report.notes = cv.data.notes;
  if (const Index unlearnt = cv.data.train.size() - std::ssize(cv.learnt)) {
    report.notes.push_back(
        fmt::format("{} of the rows lack an input that matters much, so they judge the model but "
                    "do not train it",
                    unlearnt));
  }
  if (fit.model.shift != 0.0) {
    report.notes.push_back(
        fmt::format("{} drifts steadily, so the predictions are shifted by {:+.3g} to suit the "
                    "rows that follow",
                    fit.model.map.target, fit.model.shift));
  }
}

}  // namespace skerry
