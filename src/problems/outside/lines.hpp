#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "problems/outside.hpp"

// The lines that pass between us and a program.
namespace skerry::outside {

// With the fewest digits that read back exactly; a whole number has no decimal point.
void append_point(std::string& text, std::span<const double> point);

// A number as programs print it, Fortran's too.
std::optional<double> parse_printed(std::string_view word);

// A line of a program's output.
class Answer {
 public:
  // The responses that the line gives, if they have names. They must outlive it.
  explicit Answer(std::span<const ResponseSource> responses = {}) : responses_(responses) {}

  // False if the line is other text: neither numbers alone, nor "nan" with a reason after it.
  bool read(std::string_view line);
  // Copies the numbers. Returns what is wrong with them, as "answered ...", or nothing.
  std::string deliver(std::span<double> outputs) const;

 private:
  std::span<const ResponseSource> responses_;
  std::vector<double> numbers_;
  std::string reason_;
};

// What is wrong with outputs that fail their point, or nothing.
std::string fault_in(std::span<const double> outputs, std::span<const ResponseSource> responses);

// What to change, for a program whose last line was not an answer.
std::string explain_text(std::string_view line);

// "the objective and 2 constraints"
std::string describe_outputs(Index width);

// The last line that is not blank.
std::string_view last_line(std::string_view text);

// Valid UTF-8 without control characters, but for line ends and tabs.
std::string printable(std::string_view text);

}  // namespace skerry::outside
