#pragma once

#include <span>
#include <string_view>

#include "data/table/layout.hpp"

namespace skerry::table {

// What a word makes of its row. "Max" may as well be a label, such as a load or a scenario.
enum class Summary { kNone, kStatistic, kTotal };

// Looks for such a word in a row's first filled cell, and in the column that names the rows.
class SummaryFinder {
 public:
  explicit SummaryFinder(const Layout& layout);

  Summary in(std::span<const std::string_view> cells) const;
  // Whether the rows go by labels. Among dates or numbers, such a word is always a summary.
  bool among_labels() const { return among_labels_; }

 private:
  std::size_t key_ = 0;  // the first column of dates or labels
  bool among_labels_ = false;
};

}  // namespace skerry::table
