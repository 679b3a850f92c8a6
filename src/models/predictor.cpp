#include "models/predictor.hpp"

#include <algorithm>
#include <cmath>

#include "data/table/cells.hpp"
#include "skerry/core/archive.hpp"
#include "skerry/core/errors.hpp"

namespace skerry {
namespace {

using enum Feature::Kind;

constexpr Index kRowsAtOnce = 1920;

struct SavedState {
  History history;
  Adapter& adapter;
  double& floor;

  void fields(Archive& archive) {
    archive("history", history);
    archive("adapter", adapter);
    archive("floor", floor);
  }
};

// An input counts once, however many features it has; so does the time.
Index count_missing(const FeatureMap& map, std::span<const double> features) {
  std::vector<Index> sources;
  for (Index j = 0; j < map.size(); ++j) {
    if (!std::isnan(features[j])) continue;
    sources.push_back(map.features[j].is_of_input() ? map.features[j].input : -1);
  }
  std::ranges::sort(sources);
  return std::unique(sources.begin(), sources.end()) - sources.begin();
}

// Whether the target's measurements are there, beyond doubt.
bool has_own_column(const TableHeader& header, const FeatureMap& map) {
  const auto is_alike = [folded = table::fold(map.target)](const std::string& name) {
    return table::fold(name) == folded;
  };
  return std::ranges::count(header.names, map.target) > 0 ||
         (std::ranges::count_if(header.names, is_alike) == 1 &&
          std::ranges::none_of(map.inputs, is_alike));
}

Prediction answer_of(Estimate estimate, double floor, Prediction flags) {
  flags.value = std::max(estimate.value, floor);
  flags.lower = std::max(flags.value - estimate.margin, floor);
  flags.upper = flags.value + estimate.margin;
  return flags;
}

}  // namespace

// The rows that the model is to predict in one call.
struct Predictor::Batch {
  struct Row {
    Index row;
    Index place;
    double measured;
    bool late;
  };

  std::vector<Row> rows;
  std::vector<double> features;  // row after row
};

Predictor::Predictor(const SoftSensor& model, PredictOptions options)
    : model_(&model),
      options_(std::move(options)),
      dates_(date_order_named(options_.dates)),
      encoder_(model.map, options_.continues ? model.map.history : History()),
      repeats_(model.map, {}),
      adapter_(model.adaptation),
      monitor_(model.adaptation.skips_repeats),
      floor_(model.floor) {}

std::vector<std::string> Predictor::needed_columns() const {
  const FeatureMap& map = model_->map;
  std::vector<std::string> names =
      map.uses_calendar() ? map.time.columns() : std::vector<std::string>();
  names.insert(names.end(), map.inputs.begin(), map.inputs.end());
  if (needs_target()) names.push_back(map.target);
  return names;
}

Predictor::Sources Predictor::sources(const TableHeader& header) {
  const FeatureMap& map = model_->map;
  if (options_.adapt) {
    header.require(map.target, fmt::format(", from which {} learns", option_name("adapt")));
  }
  const bool has_target = has_own_column(header, map);
  for (Encoder* encoder : {&encoder_, &repeats_}) {
    encoder->bind(header, needs_target() || has_target);
  }
  names_ = header.names;

  Sources sources;
  std::vector<Index> others;
  for (Index c = 0; c < std::ssize(encoder_.columns()); ++c) {
    const bool numeric = c == 0 ? needs_target() : map.words[c - 1].empty();
    const Index column = encoder_.columns()[c];
    if (column >= 0) (numeric ? sources.columns : others).push_back(column);
  }
  sources.numeric = std::ssize(sources.columns);
  if (map.uses_calendar() || needs_time_order(header)) {
    for (const std::string& name : map.time.columns()) {
      others.push_back(header.require(name, ", which the model needs"));
    }
  }
  for (const Index column : others) {
    if (std::ranges::count(sources.columns, column) == 0) sources.columns.push_back(column);
  }
  return sources;
}

bool Predictor::needs_time_order(const TableHeader& header) const {
  return is_sequential() && model_->map.time.is_in(header);
}

std::vector<double> Predictor::times_of(const Table& table, bool whole) {
  const FeatureMap& map = model_->map;
  if (table.header.names != names_) sources(table.header);
  if (!map.uses_calendar() && !needs_time_order(table.header)) {
    return std::vector(table.rows(), kNaN);
  }
  Times times = read_times(table, map.time, dates_, encoder_.time());
  // Of rows that are yet to come, nobody can say that the swap will not matter.
  const bool more_rows = !whole || !std::isnan(seen_until_);
  const bool matters = map.uses(kWeekday) || map.uses(kSeason) ||
                       (is_sequential() && (more_rows || times.swap_matters(map.depth() > 0)));
  if (!times.swapped.empty() && matters) refuse_open_dates(table, map.time, times);
  if (!whole && times.order != DateOrder::kOpen) dates_ = times.order;
  return std::move(times.values);
}

std::vector<Prediction> Predictor::predict(const Table& table) {
  const std::vector<double> times = times_of(table, true);
  return answer(table, times, time_order(times));
}

std::vector<Prediction> Predictor::predict_as_they_come(const Table& table) {
  return answer(table, times_of(table, false), indices(table.rows()));
}

std::vector<Prediction> Predictor::answer(const Table& table, std::span<const double> times,
                                          std::span<const Index> order) {
  std::vector<Prediction> answers(table.rows());
  Batch batch;
  for (const Index r : order) {
    take_row(table, r, times[r], batch, answers[r]);
    if (std::ssize(batch.rows) == kRowsAtOnce) finish(batch, answers);
  }
  finish(batch, answers);
  return answers;
}

void Predictor::take_row(const Table& table, Index row, double time, Batch& batch,
                         Prediction& answer) {
  const FeatureMap& map = model_->map;
  const bool seen = time <= seen_until_;
  const bool follows_training = options_.continues && encoder_.place() == 0;
  const bool late = is_sequential() && (seen || (time < encoder_.time() && !follows_training));
  late_rows_ += static_cast<Index>(late);
  Encoder& encoder = seen ? repeats_ : encoder_;
  encoder.push(table, row, time);

  batch.features.resize((batch.rows.size() + 1) * map.size());
  const std::span<double> features = std::span(batch.features).last(map.size());
  if (!encoder.write_features(features)) return;
  const Index missing = count_missing(map, features);
  if (missing > 0 && !model_->imputer) return;
  answer.missing = missing;
  answer.outside = !model_->within_range(features) || encoder.has_new_word();
  batch.rows.push_back({row, encoder.place(), encoder.target(), late});
}

void Predictor::finish(Batch& batch, std::vector<Prediction>& answers) {
  const Index width = model_->features();
  const Index count = std::ssize(batch.rows);
  if (count == 0) return;
  const Predictions frozen =
      model_->predict(Matrix::transpose_of({batch.features.data(), count, width, width}));
  for (Index s = 0; s < count; ++s) {
    const auto [row, place, measured, late] = batch.rows[s];
    Estimate estimate = frozen.at(s);
    const bool adapts = options_.adapt && !late;
    if (adapts) {
      const std::span<double> features = std::span(batch.features).subspan(s * width, width);
      if (answers[row].missing > 0) model_->imputer.fill(features);
      estimate = adapter_.predict(features, estimate, place);
    }
    const Prediction& answer = answers[row] = answer_of(estimate, floor_, answers[row]);
    if (std::isnan(measured)) continue;
    monitor_.add(measured, answer.value, answer.lower <= measured && measured <= answer.upper);
    if (!adapts) continue;
    adapter_.learn(measured);
    // A wild reading proves nothing, but a target that really goes below its floor has none.
    if (measured < floor_ && measured > answer.value - 5.0 * estimate.margin) floor_ = -kInfinity;
  }
  batch.rows.clear();
}

// Each forecast becomes the next one's latest value. The errors add up as in a random walk.
std::vector<Prediction> Predictor::forecast(Index horizon) {
  const FeatureMap& map = model_->map;
  if (!map.inputs.empty()) {
    refuse(
        "{} needs a model of a series alone, but this one also needs future values of {}; fit "
        "it with {} and {}",
        option_name("horizon"), map.inputs[map.table_order[0]], option_name("lags"),
        option_name("ignore"));
  }
  Encoder future = encoder_;
  std::vector<double> features(map.size());
  std::vector<Prediction> answers;
  double squared_margin = 0.0;
  for (Index step = 0; step < horizon; ++step) {
    future.push_unknown();
    if (!future.write_features(features)) {
      refuse("a forecast needs the last {} of {} without a gap",
             map.lags == 1 ? "value" : fmt::format("{} values", map.lags), map.target);
    }
    const Predictions next = model_->predict(Matrix(map.size(), 1, features));
    squared_margin += next.margins[0] * next.margins[0];
    answers.push_back(answer_of({next.values[0], std::sqrt(squared_margin)}, floor_,
                                {.outside = !model_->within_range(features)}));
    future.target() = next.values[0];
  }
  return answers;
}

Bytes Predictor::state() const {
  Adapter adapter = adapter_;
  double floor = floor_;
  return to_bytes(SavedState{encoder_.history(), adapter, floor});
}

void Predictor::restore(std::string_view state) {
  SavedState saved{{}, adapter_, floor_};
  load_bytes(state, saved);
  encoder_ = Encoder(model_->map, saved.history);
  names_.clear();
  seen_until_ = saved.history.time;
}

}  // namespace skerry
