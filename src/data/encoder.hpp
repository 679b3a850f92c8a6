#pragma once

#include <span>
#include <string>
#include <unordered_map>
#include <vector>

#include "data/features.hpp"

namespace skerry {

// A cell as it is compared with an input's words, whatever its case; empty for a gap.
std::string word_key(const Column& column, Index row);

// Takes the rows of a log in time order, and gives the features of the latest.
class Encoder {
 public:
  // The map must outlive it. With an empty history, no rows came before.
  Encoder(const FeatureMap& map, const History& history);

  // Finds the columns of the tables that follow. Refuses a header that lacks an input, or the
  // target if it is wanted.
  void bind(const TableHeader& header, bool needs_target);
  // The target's, or -1; then the inputs'.
  const std::vector<Index>& columns() const { return columns_; }

  // Moves on to a row. The time may be NaN.
  void push(const Table& table, Index row, double time);
  // Moves on to a row of the future, of which nothing is known.
  void push_unknown();

  double& target() { return row(0)[0]; }
  // How many rows on from the first, counting those that gaps in time lack.
  Index place() const { return place_; }
  // Of the latest row. A row of a series alone has its inputs.
  bool has_inputs() const;
  Index missing_inputs() const;
  // Whether an input holds a word that the map does not know.
  bool has_new_word() const;

  // Writes the features, with NaN for a reading that is missing and for a new word. False if they
  // are too few to predict from: a row or a target that the lags need is lacking, or every input.
  bool write_features(std::span<double> values) const;

  History history() const;
  double time() const { return time_; }

 private:
  void advance(double time);
  std::span<double> row(Index lag) { return std::span(ring_).subspan(start(lag), width_); }
  std::span<const double> row(Index lag) const {
    return std::span(ring_).subspan(start(lag), width_);
  }
  Index start(Index lag) const { return (newest_ + lag) % length_ * width_; }

  const FeatureMap* map_;
  Index width_;
  Index length_;
  std::vector<double> ring_;  // rows as in History
  std::vector<Index> lags_;   // those that some feature has, but for 0
  std::vector<std::unordered_map<std::string, Index>> words_;
  std::vector<Index> columns_;
  Index newest_ = 0;
  Index place_;
  double time_;
};

}  // namespace skerry
