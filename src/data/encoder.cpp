#include "data/encoder.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "data/table/cells.hpp"
#include "skerry/core/errors.hpp"

namespace skerry {
namespace {

using enum Feature::Kind;

constexpr double kNewWord = -1.0;

// Lot 7 is one word, whether its cell holds 7, "7" or "7.0"; and a full stop changes no word.
std::string key_of(double value, std::string_view text) {
  if (text.size() > 1 && text.ends_with('.')) text.remove_suffix(1);
  if (std::isnan(value)) value = table::read_plain_number(text, '.');
  if (std::isnan(value)) value = table::read_switch(text);
  return std::isnan(value) ? table::fold(text) : fmt::format("{}", value);
}

bool is_gap(double value) { return std::isnan(value); }

}  // namespace

std::string word_key(const Column& column, Index row) {
  return key_of(column.values[row], column.text(row));
}

Encoder::Encoder(const FeatureMap& map, const History& history)
    : map_(&map),
      width_(std::ssize(map.inputs) + 1),
      length_(map.depth() + 1),
      ring_(history.rows),
      words_(map.inputs.size()),
      place_(history.place),
      time_(history.time) {
  ring_.resize(length_ * width_, kNaN);
  for (const Feature& feature : map.features) {
    if (feature.lag > 0 && std::ranges::count(lags_, feature.lag) == 0) {
      lags_.push_back(feature.lag);
    }
  }
  for (std::size_t j = 0; j < words_.size(); ++j) {
    for (Index w = 0; w < std::ssize(map.words[j]); ++w) {
      words_[j].emplace(key_of(kNaN, map.words[j][w]), w);
    }
  }
}

void Encoder::bind(const TableHeader& header, bool needs_target) {
  const std::string_view purpose = ", which the model needs";
  columns_ = {needs_target ? header.require(map_->target, purpose) : -1};
  for (const std::string& input : map_->inputs) columns_.push_back(header.require(input, purpose));

  // Names match loosely, so "T" might stand in for a "t" that is absent.
  std::vector<Index> users(header.names.size(), -1);
  const auto name = [this](Index c) { return c == 0 ? map_->target : map_->inputs[c - 1]; };
  for (Index c = needs_target ? 0 : 1; c < width_; ++c) {
    const Index other = std::exchange(users[columns_[c]], c);
    if (other < 0) continue;
    refuse("{}: the model needs both \"{}\" and \"{}\", but there is only \"{}\"", header.source,
           name(other), name(c), header.names[columns_[c]]);
  }
}

void Encoder::advance(double time) {
  const Index rows = 1 + map_->time.rows_missed(time_, time);
  for (Index r = 0; r < std::min(rows, length_); ++r) {
    newest_ = (newest_ + length_ - 1) % length_;
    std::ranges::fill(row(0), kNaN);
  }
  place_ += rows;
  time_ = time;
}

void Encoder::push(const Table& table, Index r, double time) {
  advance(time);
  const std::span<double> latest = row(0);
  for (Index c = 0; c < width_; ++c) {
    if (columns_[c] < 0) continue;
    const Column& column = table.columns[columns_[c]];
    if (c > 0 && !words_[c - 1].empty()) {
      const std::string key = word_key(column, r);
      const auto found = words_[c - 1].find(key);
      latest[c] = found != words_[c - 1].end() ? found->second : key.empty() ? kNaN : kNewWord;
    } else if (column.text(r).empty()) {
      latest[c] = column.values[r] + 0.0;  // -0 and 0 are one reading
    } else if (std::ranges::count(map_->switches, c) > 0) {
      latest[c] = table::read_switch(column.text(r));
    }
  }
}

void Encoder::push_unknown() { advance(time_ + map_->time.step); }

bool Encoder::has_inputs() const { return missing_inputs() < std::max<Index>(width_ - 1, 1); }

Index Encoder::missing_inputs() const { return std::ranges::count_if(row(0).subspan(1), is_gap); }

bool Encoder::has_new_word() const {
  for (std::size_t j = 0; j < words_.size(); ++j) {
    if (!words_[j].empty() && row(0)[j + 1] == kNewWord) return true;
  }
  return false;
}

bool Encoder::write_features(std::span<double> values) const {
  const auto is_lacking = [this](Index lag) { return std::ranges::all_of(row(lag), is_gap); };
  if (std::ranges::any_of(lags_, is_lacking)) return false;
  const std::span<const double> latest = row(0);
  bool has_input = map_->inputs.empty();
  for (Index j = 0; j < map_->size(); ++j) {
    const Feature& feature = map_->features[j];
    if (feature.is_calendar()) {
      values[j] = feature.at_time(time_);
    } else if (feature.kind == kTarget) {
      values[j] = row(feature.lag)[0];
      if (is_gap(values[j])) return false;
    } else {
      values[j] = (feature.lag == 0 ? latest : row(feature.lag))[1 + feature.input];
      has_input = has_input || !is_gap(values[j]);
      if (feature.kind == kWord) values[j] = values[j] >= 0.0 ? values[j] == feature.part : kNaN;
    }
  }
  return has_input;
}

History Encoder::history() const {
  History history{{}, time_, place_};
  for (Index lag = 0; lag + 1 < length_; ++lag) {
    history.rows.insert(history.rows.end(), row(lag).begin(), row(lag).end());
  }
  return history;
}

}  // namespace skerry
