#pragma once

#include <string>
#include <vector>

#include "data/timeline.hpp"

namespace skerry {

inline constexpr Index kMostFeatures = 2000;

// One of the numbers that a model predicts from.
struct Feature {
  // The values are stored in model files.
  enum class Kind : Index {
    kReading = 0,  // of an input
    kWord = 1,     // 1 if an input holds a certain word, and 0 if it holds another
    kTarget = 2,   // an earlier measurement
    kHour = 3,     // the sine or cosine of the time of day
    kWeekday = 4,  // 0 to 6 from Monday; whether it is Saturday; whether it is Sunday
    kSeason = 5,   // the sine or cosine of the time of year
  };

  Kind kind = Kind::kReading;
  Index input = 0;  // of a reading or a word
  Index lag = 0;    // how many rows earlier
  Index part = 0;   // which of the input's words, or of the calendar's terms

  bool is_of_input() const { return kind == Kind::kReading || kind == Kind::kWord; }
  bool is_calendar() const { return kind >= Kind::kHour; }
  // For a feature of the calendar.
  double at_time(double time) const;

  bool operator==(const Feature&) const = default;
};

// The features that stand for kHour, kWeekday or kSeason.
std::vector<Feature> calendar_features(Feature::Kind kind);

// What lags need to know of the rows so far.
struct History {
  // Newest first, each as its target and then its inputs, a word being its place in the input's
  // words. Gaps are NaN, and so is all of a row that is lacking.
  std::vector<double> rows;
  double time = kNaN;  // of the newest
  Index place = 0;     // as Encoder::place

  void fields(Archive& archive);
};

// How the rows of a table become a model's features.
struct FeatureMap {
  std::string target;
  // Sorted by their values, so that the table's order of columns cannot change a model.
  std::vector<std::string> inputs;
  std::vector<Index> table_order;               // their places in `inputs`, as the user listed them
  std::vector<std::vector<std::string>> words;  // of each input; none if it holds numbers
  std::vector<Index> switches;                  // where "ON" is 1: 0 for the target, 1 + an input
  Index lags = 0;                               // of the target, and of every input of numbers
  Index delay = 0;                              // the longest that the fit looked for
  TimeAxis time;
  std::vector<Feature> features;
  History history;  // at the end of the training table

  Index size() const { return std::ssize(features); }
  // How many earlier rows the features reach back.
  Index depth() const;
  bool uses(Feature::Kind kind) const;
  bool uses_calendar() const;
  // The feature that is the target's previous value. There must be lags.
  Index previous_value() const;

  // Sets the features: the row's inputs, then for each lag the target and the inputs of numbers.
  void list_features();
  // As in "flow", "flow[-2]", "coal=lignite" or "season (sine)".
  std::string name_of(const Feature& feature) const;
  // The column that it comes from, or "hour", "weekday" or "season".
  std::string source_of(const Feature& feature) const;
  // The features' places, by lag and then in the user's order of the inputs.
  std::vector<Index> listed_order() const;
  // Its value in the row after the training table, if that is known already; otherwise NaN.
  double next_value(const Feature& feature) const;

  // Refuses one whose parts disagree, as from a damaged file.
  void check() const;
  void fields(Archive& archive);
};

}  // namespace skerry
