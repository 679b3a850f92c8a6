#include "data/inputs.hpp"

#include <algorithm>
#include <cmath>
#include <unordered_map>

#include "core/text.hpp"
#include "data/encoder.hpp"
#include "data/screening.hpp"
#include "data/statistics.hpp"
#include "skerry/core/errors.hpp"

namespace skerry {
namespace {

constexpr Index kMostWords = 50;
constexpr Index kLeastUses = 2;  // nothing general is learnt from one row

// A column's commonest words, in the order in which they first come.
struct Vocabulary {
  std::vector<std::string> words;
  std::vector<double> codes;  // each row's word, or NaN
  Index covered = 0;          // the rows with a target that hold one of the words
  Index filled = 0;           // those that hold any word

  Vocabulary(const Column& column, const Column& target) {
    struct Uses {
      Index first;
      Index count;
    };
    std::unordered_map<std::string, Index> places;
    std::vector<Uses> uses;
    std::vector<Index> place_of(column.values.size(), -1);
    for (Index r = 0; r < std::ssize(place_of); ++r) {
      std::string key = word_key(column, r);
      if (key.empty() || std::isnan(target.values[r])) continue;
      place_of[r] = places.try_emplace(std::move(key), std::ssize(uses)).first->second;
      if (place_of[r] == std::ssize(uses)) uses.push_back({r, 0});
      ++uses[place_of[r]].count;
      ++filled;
    }
    std::vector<Index> kept = indices(std::ssize(uses));
    std::erase_if(kept, [&](Index word) { return uses[word].count < kLeastUses; });
    std::ranges::stable_sort(kept, std::greater(), [&](Index word) { return uses[word].count; });
    kept.resize(std::min(std::ssize(kept), kMostWords));
    std::ranges::sort(kept);

    std::vector<double> code_of(uses.size(), kNaN);
    for (const Index word : kept) {
      const std::string_view text = trim(column.text(uses[word].first));
      code_of[word] = static_cast<double>(words.size());
      words.push_back(text.empty() ? word_key(column, uses[word].first) : std::string(text));
      covered += uses[word].count;
    }
    for (const Index place : place_of) codes.push_back(place < 0 ? kNaN : code_of[place]);
  }

  // Unlike the names of samples, and remarks.
  bool is_of_categories() const {
    return words.size() > 1 && 5 * covered >= 4 * filled && covered >= 3 * std::ssize(words);
  }
};

struct Input {
  Index column;
  std::optional<Vocabulary> vocabulary;
};

// As pandas and R write before the first column.
bool counts_rows(const Table& table, Index column) {
  const std::string& name = table.header.names[column];
  if (!table.header.named || (name != "column 1" && name != "Unnamed: 0")) return false;
  return std::ranges::all_of(table.columns[column].values,
                             [](double value) { return value == std::floor(value); });
}

// 0.1.1 knew no switches before it screened, and none that were Y or N.
bool was_switch(const Table& table, Index column, const DatasetOptions& options) {
  const auto is_letter = [&](Index r) { return table.columns[column].text(r).size() == 1; };
  return !options.as_is && std::ranges::none_of(indices(table.rows()), is_letter);
}

// Why a column is no input unless the user names it; empty if it is one.
std::string objection(const Table& table, const Input& input, Index target,
                      const DatasetOptions& options) {
  const Column& column = table.columns[input.column];
  if (column.kind == ColumnKind::kDate) return "dates or times";
  if (column.kind == ColumnKind::kEmpty) return "empty";
  if (options.numbers_only && column.kind != ColumnKind::kNumeric &&
      (input.vocabulary || !was_switch(table, input.column, options))) {
    return "text";
  }
  Index wanted = 0;
  Index lacking = 0;
  for (Index row = 0; row < table.rows(); ++row) {
    if (std::isnan(table.columns[target].values[row])) continue;
    ++wanted;
    lacking += static_cast<Index>(std::isnan(column.values[row]));
  }
  if (input.vocabulary) {
    if (!input.vocabulary->is_of_categories()) return "text";
    lacking = wanted - input.vocabulary->filled;
  }
  if (2 * lacking > wanted) return fmt::format("missing in {} of {} rows", lacking, wanted);
  if (counts_rows(table, input.column)) return "row numbers";
  if (options.as_is) return "";
  if (is_named_counter(table, input.column)) return "row numbers";
  return is_earlier_prediction(table.header, input.column) ? "an earlier prediction" : "";
}

Input input_at(const Table& table, Index column, Index target) {
  if (table.columns[column].kind != ColumnKind::kLabel) return {column, {}};
  return {column, Vocabulary(table.columns[column], table.columns[target])};
}

bool is_time(const Table& table, Index column, const TimeAxis& axis) {
  return std::ranges::count(axis.columns(), table.header.names[column]) > 0;
}

// Time stamps among them only allow the calendar.
std::vector<Input> named_inputs(const Table& table, Index target, const DatasetOptions& options,
                                const TimeAxis& axis) {
  const std::string option = option_name("inputs");
  std::vector<Input> inputs;
  for (const std::string& name : options.inputs) {
    const Index column = table.header.require(name, fmt::format(", which {} names", option));
    if (column == target) refuse("\"{}\" is the target, so it cannot be an input", name);
    if (std::ranges::count(inputs, column, &Input::column) > 0) {
      refuse("{} names \"{}\" twice", option, name);
    }
    const bool has_numbers = 2 * table.columns[column].missing() < table.rows();
    if (is_time(table, column, axis) && !has_numbers) continue;
    Input& input = inputs.emplace_back(
        has_numbers && options.numbers_only ? Input{column, {}} : input_at(table, column, target));
    if (!input.vocabulary) {
      table.require_numeric(name);
    } else if (input.vocabulary->words.size() < 2) {
      refuse(
          "{}: column \"{}\" has no two words that each come in several rows, so nothing can "
          "be learnt from it",
          table.header.source, name);
    }
  }
  return inputs;
}

std::vector<Input> usable_inputs(const Table& table, Index target, const DatasetOptions& options,
                                 Dataset& dataset) {
  const std::vector<std::string>& names = table.header.names;
  std::vector<bool> ignored(names.size());
  for (const std::string& name : options.ignored) {
    ignored[table.header.require(name, fmt::format(", which {} names", option_name("ignore")))] =
        true;
  }
  std::vector<Input> inputs;
  std::vector<std::string> reasons;
  for (Index column = 0; column < std::ssize(names); ++column) {
    if (ignored[column] || column == target) continue;
    if (is_time(table, column, dataset.map.time)) {
      dataset.left_out.push_back(names[column]);
      continue;
    }
    Input input = input_at(table, column, target);
    const std::string reason = objection(table, input, target, options);
    if (reason.empty()) {
      inputs.push_back(std::move(input));
    } else {
      const bool is_unread = !dataset.map.time && table.columns[column].kind == ColumnKind::kDate;
      dataset.left_out.push_back(names[column]);
      reasons.push_back(fmt::format("{} ({}{})", names[column], reason,
                                    is_unread ? ", which do not order the rows" : ""));
    }
  }
  if (!reasons.empty()) dataset.notes.push_back("left out: " + join(reasons, ", "));
  return inputs;
}

// The inputs' places, sorted by their values: the first row in which two differ decides, and
// complete rows come first.
std::vector<Index> order_by_values(const Table& table, Index target,
                                   const std::vector<Input>& inputs) {
  const auto values = [&](Index i) -> const std::vector<double>& {
    return inputs[i].vocabulary ? inputs[i].vocabulary->codes
                                : table.columns[inputs[i].column].values;
  };
  std::vector<Index> order = indices(std::ssize(inputs));
  std::vector<double> sums = table.columns[target].values;  // NaN where a row has a gap
  for (const Index i : order) {
    std::ranges::transform(sums, values(i), sums.begin(),
                           [](double a, double b) { return a + 0.0 * b; });
  }
  std::vector<Index> rows = indices(table.rows());
  std::stable_partition(rows.begin(), rows.end(),
                        [&sums](Index r) { return !std::isnan(sums[r]); });
  const auto key_in = [&](Index i) {
    return [&column = values(i)](Index r) { return std::isnan(column[r]) ? kInfinity : column[r]; };
  };
  std::ranges::stable_sort(order, [&](Index a, Index b) {
    return std::ranges::lexicographical_compare(rows, rows, {}, key_in(a), key_in(b));
  });
  return order;
}

bool holds_states(const Column& column) {
  return std::ranges::all_of(column.values, [](double value) {
    return value == 0.0 || value == 1.0 || std::isnan(value);
  });
}

}  // namespace

std::vector<Index> choose_inputs(const Table& table, const DatasetOptions& options,
                                 Dataset& dataset) {
  FeatureMap& map = dataset.map;
  const Index target = table.header.require(options.target);
  std::vector<Input> inputs = options.inputs.empty()
                                  ? usable_inputs(table, target, options, dataset)
                                  : named_inputs(table, target, options, map.time);
  map.target = table.header.names[target];
  map.table_order.resize(inputs.size());
  std::vector<Index> columns{target};
  for (const Index i :
       options.as_is ? indices(std::ssize(inputs)) : order_by_values(table, target, inputs)) {
    Input& input = inputs[i];
    map.table_order[i] = std::ssize(map.inputs);
    map.inputs.push_back(table.header.names[input.column]);
    map.words.push_back(input.vocabulary ? input.vocabulary->words : std::vector<std::string>());
    columns.push_back(input.column);
  }
  for (Index c = 0; c < std::ssize(columns); ++c) {
    if (holds_states(table.columns[columns[c]])) map.switches.push_back(c);
  }
  return columns;
}

}  // namespace skerry
