#include "data/dataset.hpp"

#include <algorithm>
#include <cmath>

#include "core/text.hpp"
#include "data/lags.hpp"
#include "data/screening.hpp"
#include "skerry/core/archive.hpp"
#include "skerry/core/errors.hpp"

namespace skerry {
namespace {

// As pandas and R write before the first column.
bool counts_rows(const Table& table, Index column) {
  const std::string& name = table.header.names[column];
  if (!table.header.named || (name != "column 1" && name != "Unnamed: 0")) return false;
  return std::ranges::all_of(table.columns[column].values,
                             [](double value) { return value == std::floor(value); });
}

// Why a column is no input unless the user names it; empty if it is one.
std::string objection(const Table& table, Index column, Index target, bool as_is) {
  switch (table.columns[column].kind) {
    case ColumnKind::kDate:
      return "dates or times";
    case ColumnKind::kLabel:
      return "text";
    case ColumnKind::kEmpty:
      return "empty";
    case ColumnKind::kSwitch:
      if (as_is) return "text";
      break;
    case ColumnKind::kNumeric:
      break;
  }
  Index wanted = 0;
  Index lacking = 0;
  for (Index row = 0; row < table.rows(); ++row) {
    if (std::isnan(table.columns[target].values[row])) continue;
    ++wanted;
    lacking += static_cast<Index>(std::isnan(table.columns[column].values[row]));
  }
  if (2 * lacking > wanted) return fmt::format("missing in {} of {} rows", lacking, wanted);
  if (counts_rows(table, column) || (!as_is && is_named_counter(table, column))) {
    return "row numbers";
  }
  return !as_is && is_earlier_prediction(table.header, column) ? "an earlier prediction" : "";
}

// The target's column, then the inputs'.
std::vector<Index> choose_columns(const Table& table, const Question& question, Dataset& dataset) {
  const std::vector<std::string>& names = table.header.names;
  std::vector<Index> columns{table.require_numeric(question.target, ", which is the target")};
  for (const std::string& name : question.inputs) {
    const Index column = table.require_numeric(name, ", which --inputs names");
    if (column == columns[0]) refuse("\"{}\" is the target, so it cannot be an input", name);
    if (std::ranges::count(columns, column) > 0) refuse("--inputs names \"{}\" twice", name);
    columns.push_back(column);
  }
  if (!question.inputs.empty()) return columns;

  std::vector<bool> ignored(names.size());
  for (const std::string& name : question.ignored) {
    ignored[table.header.require(name, ", which --ignore names")] = true;
  }
  std::vector<std::string> reasons;
  for (Index column = 0; column < std::ssize(names); ++column) {
    if (ignored[column] || column == columns[0]) continue;
    const std::string reason = objection(table, column, columns[0], question.as_is);
    if (reason.empty()) {
      columns.push_back(column);
    } else {
      dataset.left_out.push_back(names[column]);
      reasons.push_back(fmt::format("{} ({})", names[column], reason));
    }
  }
  if (!reasons.empty()) dataset.notes.push_back("left out: " + join(reasons, ", "));
  return columns;
}

// Sorts the inputs by their values in the complete rows, the first that differ deciding.
void sort_inputs(const Table& table, std::vector<Index>& columns) {
  std::vector<Index> complete = indices(table.rows());
  for (const Index column : columns) {
    if (table.columns[column].missing == 0) continue;
    std::erase_if(complete, [&](Index r) { return std::isnan(table.columns[column].values[r]); });
  }
  std::stable_sort(columns.begin() + 1, columns.end(), [&](Index a, Index b) {
    return std::ranges::lexicographical_compare(
        complete, complete, {}, [&](Index r) { return table.columns[a].values[r]; },
        [&](Index r) { return table.columns[b].values[r]; });
  });
}

// Chooses the columns and names them in the dataset.
std::vector<Index> arrange_columns(const Table& table, const Question& question, Dataset& dataset) {
  const std::vector<Index> listed = choose_columns(table, question, dataset);
  const Index features = std::ssize(listed) * (question.lags + 1) - 1;
  dataset.target = table.header.names[listed[0]];
  if (features == 0) {
    refuse("{} has no column of numbers to predict {} from; for a series, add --lags N",
           table.header.source, dataset.target);
  }
  if (features > kMostFeatures) {
    refuse("the model would have {} inputs, lags included, and the limit is {}; use --inputs",
           features, kMostFeatures);
  }
  std::vector<Index> columns = listed;
  if (!question.as_is) sort_inputs(table, columns);
  for (std::size_t j = 1; j < columns.size(); ++j) {
    dataset.inputs.push_back(table.header.names[columns[j]]);
    dataset.table_order.push_back(std::ranges::find(columns, listed[j]) - columns.begin() - 1);
  }
  return columns;
}

struct Harvest {
  Samples samples;
  Index dropped = 0;  // rows with a gap
};

Harvest take_cases(const Table& table, const std::vector<Index>& columns, Window& window) {
  Harvest harvest;
  Samples& samples = harvest.samples;
  std::vector<double> row(columns.size());
  std::vector<double> features;
  features.reserve(table.rows() * window.features().size());
  for (Index r = 0; r < table.rows(); ++r) {
    bool whole = true;
    for (std::size_t c = 0; c < columns.size(); ++c) {
      row[c] = table.columns[columns[c]].values[r] + 0.0;  // -0 and 0 are one reading
      whole = whole && !std::isnan(row[c]);
      if (std::abs(row[c]) > kLargestReading) {
        refuse("{}:{}: {} is {}, too large for a reading; if it marks a gap, add --missing={}",
               table.header.source, table.lines[r], table.header.names[columns[c]], row[c], row[c]);
      }
    }
    window.push(row);
    harvest.dropped += static_cast<Index>(!whole);
    if (!whole || !window.complete()) continue;
    features.insert(features.end(), window.features().begin(), window.features().end());
    samples.y.push_back(row[0]);
    samples.numbers.push_back(r + 1);
  }
  const Index width = std::ssize(window.features());
  samples.x = Matrix::transpose_of({features.data(), samples.size(), width, width});
  return harvest;
}

// "dropped 12 of 300 rows of plant.csv for gaps, most in flow (9, such as "Bad" on line 17)"
std::string describe_gaps(const Table& table, const std::vector<Index>& columns, Index dropped) {
  const Index worst =
      std::ranges::max(columns, {}, [&](Index column) { return table.columns[column].missing; });
  const Column& column = table.columns[worst];
  const std::string example =
      column.first_text.empty()
          ? ""
          : fmt::format(", such as \"{}\" on line {}", column.first_text, column.first_text_line);
  return fmt::format("dropped {} of {} rows of {} for gaps, most in {} ({}{})", dropped,
                     table.rows(), table.header.source, table.header.names[worst], column.missing,
                     example);
}

Harvest take_enough(const Table& table, const std::vector<Index>& columns, Window& window,
                    Index least, Dataset& dataset) {
  for (const std::string& note : table.notes) {
    dataset.notes.push_back(table.header.source + ": " + note);
  }
  Harvest harvest = take_cases(table, columns, window);
  const std::string gaps =
      harvest.dropped > 0 ? describe_gaps(table, columns, harvest.dropped) : "";
  if (harvest.samples.size() < least) {
    refuse("{} has {} complete rows{}, and needs at least {}{}{}", table.header.source,
           harvest.samples.size(), dataset.lags > 0 ? " with complete lags" : "", least,
           gaps.empty() ? "" : "; ", gaps);
  }
  if (!gaps.empty()) dataset.notes.push_back(gaps);
  return harvest;
}

}  // namespace

Dataset make_dataset(Table train, std::optional<Table> test, const Question& question) {
  Dataset dataset;
  dataset.lags = question.lags;
  if (!question.as_is) blank_false_readings(train);
  std::vector<Index> columns = arrange_columns(train, question, dataset);
  // A series may well rest for a while.
  if (!question.as_is && question.lags == 0) blank_frozen_target(train, columns);

  Window window(std::ssize(dataset.inputs), question.lags);
  Harvest harvest = take_enough(train, columns, window, kLeastCases, dataset);
  dataset.train = std::move(harvest.samples);
  dataset.dropped = harvest.dropped;
  dataset.history = window.history();
  if (!question.as_is) {
    std::ranges::copy(doubts(train, columns, dataset), std::back_inserter(dataset.notes));
  }
  if (!test) return dataset;

  if (!question.as_is) blank_false_readings(*test);
  for (Index& column : columns) {
    const bool is_switch = train.columns[column].kind == ColumnKind::kSwitch;
    const std::string& name = train.header.names[column];
    column = test->require_numeric(name, ", which the model needs");
    if (!is_switch && test->columns[column].kind == ColumnKind::kSwitch) {
      refuse("{}: column \"{}\" holds words, where the training table has numbers",
             test->header.source, name);
    }
  }
  dataset.test = take_enough(*test, columns, window, 1, dataset).samples;
  return dataset;
}

void Dataset::fields(Archive& archive) {
  archive("target", target);
  archive("inputs", inputs);
  archive("table_order", table_order);
  archive("lags", lags);
  archive("train", train);
  archive("test", test);
  archive("history", history);
  archive("dropped", dropped);
  archive("left_out", left_out);
  archive("notes", notes);
}

}  // namespace skerry
