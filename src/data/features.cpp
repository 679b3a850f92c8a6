#include "data/features.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>
#include <tuple>

#include "data/samples.hpp"
#include "skerry/core/archive.hpp"
#include "skerry/core/errors.hpp"

namespace skerry {
namespace {

using enum Feature::Kind;

constexpr std::array kWaves{"sine", "cosine"};
constexpr std::array kDays{"from Monday", "Saturday", "Sunday"};

Index terms_of(Feature::Kind kind) {
  return kind == kWeekday ? std::ssize(kDays) : std::ssize(kWaves);
}

}  // namespace

double Feature::at_time(double time) const {
  if (std::isnan(time)) return kNaN;
  const CalendarPhases phases = CalendarPhases::of(time);
  if (kind == kWeekday) {
    const double day = std::floor(7.0 * phases.week);
    return part == 0 ? day : static_cast<double>(day == 4 + part);
  }
  const double angle = 2.0 * std::numbers::pi * (kind == kHour ? phases.day : phases.year);
  return part == 0 ? std::sin(angle) : std::cos(angle);
}

std::vector<Feature> calendar_features(Feature::Kind kind) {
  std::vector<Feature> features;
  for (Index part = 0; part < terms_of(kind); ++part) features.push_back({kind, 0, 0, part});
  return features;
}

void History::fields(Archive& archive) {
  archive("rows", rows);
  archive("time", time);
  archive("place", place);
}

Index FeatureMap::depth() const {
  return features.empty() ? 0 : std::ranges::max(features, {}, &Feature::lag).lag;
}

bool FeatureMap::uses(Feature::Kind kind) const {
  return std::ranges::count(features, kind, &Feature::kind) > 0;
}

bool FeatureMap::uses_calendar() const {
  return std::ranges::any_of(features, &Feature::is_calendar);
}

Index FeatureMap::previous_value() const {
  return std::ranges::find(features, Feature{kTarget, 0, 1}) - features.begin();
}

void FeatureMap::list_features() {
  features.clear();
  words.resize(inputs.size());
  for (Index lag = 0; lag <= lags; ++lag) {
    if (lag > 0) features.push_back({kTarget, 0, lag});
    for (Index j = 0; j < std::ssize(inputs); ++j) {
      const Index count = std::ssize(words[j]);
      if (count == 0) features.push_back({kReading, j, lag});
      // Of two words, one says it all.
      for (Index word = count == 2 ? 1 : 0; lag == 0 && word < count; ++word) {
        features.push_back({kWord, j, 0, word});
      }
    }
  }
}

std::string FeatureMap::name_of(const Feature& feature) const {
  const std::string source = source_of(feature);
  if (feature.is_calendar()) {
    return fmt::format("{} ({})", source,
                       feature.kind == kWeekday ? kDays[feature.part] : kWaves[feature.part]);
  }
  if (feature.kind == kWord) return source + '=' + words[feature.input][feature.part];
  return feature.lag == 0 ? source : fmt::format("{}[-{}]", source, feature.lag);
}

std::string FeatureMap::source_of(const Feature& feature) const {
  if (feature.is_of_input()) return inputs[feature.input];
  if (feature.kind == kTarget) return target;
  std::string name = feature.kind == kHour      ? "hour"
                     : feature.kind == kWeekday ? "weekday"
                                                : "season";
  const bool taken = name == target || std::ranges::count(inputs, name) > 0;
  return taken ? fmt::format("{} of {}", name, time.column) : name;
}

std::vector<Index> FeatureMap::listed_order() const {
  std::vector<Index> rank(inputs.size());
  for (Index i = 0; i < std::ssize(inputs); ++i) rank[table_order[i]] = i;
  std::vector<Index> order = indices(size());
  std::ranges::stable_sort(order, {}, [&](Index j) {
    const Feature& feature = features[j];
    return std::tuple(feature.is_calendar(), feature.lag,
                      feature.is_of_input() ? rank[feature.input] : -1);
  });
  return order;
}

double FeatureMap::next_value(const Feature& feature) const {
  if (feature.is_calendar()) return feature.at_time(history.time + time.step);
  if (feature.lag == 0) return kNaN;
  const Index column = feature.kind == kTarget ? 0 : 1 + feature.input;
  return history.rows[(feature.lag - 1) * (std::ssize(inputs) + 1) + column];
}

void FeatureMap::check() const {
  const Index count = std::ssize(inputs);
  const auto within = [](Index value, Index end) { return value >= 0 && value < end; };
  const auto is_sound = [&](const Feature& feature) {
    if (feature.kind == kTarget) return feature.lag >= 1 && feature.lag <= lags;
    if (feature.is_calendar()) {
      return feature.kind <= kSeason && time.kind == TimeAxis::Kind::kDates && feature.lag == 0 &&
             within(feature.part, terms_of(feature.kind));
    }
    if (!feature.is_of_input() || !within(feature.input, count)) return false;
    if (feature.kind == kReading) return within(feature.lag, kMostFeatures + 1);
    return feature.lag == 0 && within(feature.part, std::ssize(words[feature.input]));
  };
  if (std::ssize(words) != count || features.empty() || size() > kMostFeatures ||
      !within(lags, kMostFeatures + 1) || !std::ranges::all_of(features, is_sound) ||
      !std::ranges::all_of(switches, [&](Index j) { return within(j, count + 1); }) ||
      std::ssize(history.rows) != depth() * (count + 1)) {
    refuse("its inputs, lags and features disagree");
  }
  if (!std::ranges::is_permutation(table_order, indices(count))) {
    refuse("its order of the inputs does not fit them");
  }
  if (!within(static_cast<Index>(time.kind), 4) || !within(static_cast<Index>(time.order), 4) ||
      !(time.step >= 0.0)) {
    refuse("its time column is of no known kind");
  }
}

void FeatureMap::fields(Archive& archive) {
  archive("target", target);
  archive("inputs", inputs);
  archive("table_order", table_order);
  archive("words", words);
  archive("switches", switches);
  archive("lags", lags);
  archive("delay", delay);
  archive("time", time);
  archive("features", features);
  archive("history", history);
}

}  // namespace skerry
