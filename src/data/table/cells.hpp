#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "skerry/core/types.hpp"

// What one cell says, taken alone.
namespace skerry::table {

// A cell's value if the decimal mark is a point and if it is a comma; NaN where it has none.
// "12" is 12 either way, "1,5" needs a comma, and "1,234" is 1234 or 1.234.
struct Readings {
  double point = kNaN;
  double comma = kNaN;

  bool any() const { return point == point || comma == comma; }
  // The mark that the cell proves, or 0.
  char mark() const;
  bool ambiguous() const { return point == point && comma == comma && point != comma; }
};

Readings read_number(std::string_view cell);

// The quick case: a finite number with no grouping, written with this decimal mark; else NaN.
double read_plain_number(std::string_view cell, char mark);

// 1 for "TRUE", "on", "yes" or "Y", 0 for their opposites; else NaN.
double read_switch(std::string_view cell);

inline bool is_digit(char letter) { return letter >= '0' && letter <= '9'; }
inline bool is_lower(char letter) { return letter >= 'a' && letter <= 'z'; }
// Whether a word starts as an English month does.
bool is_month(std::string_view folded);

// kGap is a word for no reading, such as "Bad" or "#N/A"; kDate includes times of day.
enum class CellKind { kEmpty, kGap, kNumber, kDate, kText };

CellKind classify(std::string_view cell);

// Without case, width, accents' spelling or surrounding spaces, for comparing.
std::string fold(std::string_view text);

// In quotes, on one line and shortened, for a message.
std::string quote(std::string_view text);

}  // namespace skerry::table
