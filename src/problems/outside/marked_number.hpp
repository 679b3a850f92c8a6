#pragma once

#include <optional>
#include <string>
#include <vector>

namespace skerry::outside {

// Finds the first number after a marker's last occurrence in text that comes in pieces, in constant
// memory. With an empty marker, it finds the text's first number.
class MarkedNumber {
 public:
  static constexpr std::size_t kReach = 16384;  // bytes after the marker

  explicit MarkedNumber(std::string marker) : marker_(std::move(marker)), seen_(marker_.empty()) {}

  void feed(std::string_view piece);
  bool seen() const { return seen_; }

  struct Found {
    double value;
    std::string line;
  };
  // A number on a later line that follows one of the `others` markers is that one's, and not ours.
  std::optional<Found> find(const std::vector<std::string>& others) const;

 private:
  std::string marker_;
  bool seen_;
  std::string recent_;   // the end of the text so far
  std::string context_;  // from the start of the marker's line
  std::size_t after_ = 0;
};

}  // namespace skerry::outside
