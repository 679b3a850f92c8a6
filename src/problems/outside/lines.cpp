#include "problems/outside/lines.hpp"

#include <fmt/compile.h>
#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "core/responses.hpp"
#include "core/text.hpp"
#include "skerry/core/errors.hpp"

namespace skerry::outside {
namespace {

constexpr std::size_t kQuotedBytes = 200;

// Fortran writes 1.0D+00, and drops the letter from an exponent of three digits: 1.0-100.
std::optional<double> parse_fortran(std::string_view word) {
  std::string text(word);
  const std::size_t sign = text.find_last_of("+-");
  if (const std::size_t letter = text.find_first_of("DdQq"); letter != std::string::npos) {
    text[letter] = 'e';
  } else if (sign != std::string::npos && sign + 4 == text.size() && text.find('.') < sign) {
    text.insert(sign, 1, 'e');
  }
  return parse_number(text);
}

std::string quoted(std::string_view line) {
  return fmt::format("\"{}{}\"", printable(line.substr(0, kQuotedBytes)),
                     line.size() > kQuotedBytes ? "..." : "");
}

}  // namespace

void append_point(std::string& text, std::span<const double> point) {
  std::array<char, 32> digits;
  for (const double x : point) {
    text.append(digits.data(), fmt::format_to(digits.data(), FMT_COMPILE("{} "), x + 0.0));
  }
  text.back() = '\n';
}

std::optional<double> parse_printed(std::string_view word) {
  const auto number = parse_number(word);
  return number ? number : parse_fortran(word);
}

bool Answer::read(std::string_view line) {
  numbers_.clear();
  reason_.clear();
  line = trim(line);
  while (!line.empty()) {
    const std::string_view word = line.substr(0, line.find_first_of(" \t"));
    const auto number = parse_printed(word);
    if (!number) return false;
    numbers_.push_back(*number);
    line = trim(line.substr(word.size()));
    // A response that is only logged may be nan without failing the point.
    if (std::isnan(numbers_[0]) &&
        (responses_.empty() || !parse_printed(line.substr(0, line.find_first_of(" \t"))))) {
      reason_ = line;
      break;
    }
  }
  return !numbers_.empty();
}

std::string Answer::deliver(std::span<double> outputs) const {
  if (numbers_.size() == outputs.size() && reason_.empty()) {
    std::ranges::copy(numbers_, outputs.begin());
    return fault_in(outputs, responses_);
  }
  std::ranges::fill(outputs, kNaN);
  if (std::isnan(numbers_[0])) {
    return reason_.empty() ? fault_in(outputs, responses_)
                           : "answered nan: " + printable(reason_.substr(0, 2000));
  }
  std::vector<std::string> names;
  for (const Response& response : responses_) names.push_back(response.name);
  return fmt::format(
      "answered {} number{}, but {} needed: {}", numbers_.size(), numbers_.size() == 1 ? "" : "s",
      outputs.size() == 1 ? "1 is" : fmt::format("{} are", outputs.size()),
      !names.empty()
          ? join(names, ", ")
          : fmt::format("{}; {} counts those after the first, or [[response]] tables name them all",
                        describe_outputs(std::ssize(outputs)), option_name("constraints")));
}

std::string fault_in(std::span<const double> outputs, std::span<const ResponseSource> responses) {
  for (std::size_t r = 0; r < responses.size(); ++r) {
    if (!spoils(responses[r], outputs[r])) continue;
    return fmt::format("answered {} for {}", outputs[r], responses[r].name);
  }
  const auto is_nan = [](double output) { return std::isnan(output); };
  if (!responses.empty()) return std::ranges::all_of(outputs, is_nan) ? "answered nan" : "";
  if (!std::isfinite(outputs[0])) return fmt::format("answered {} for the objective", outputs[0]);
  for (std::size_t c = 1; c < outputs.size(); ++c) {
    if (std::isnan(outputs[c])) return fmt::format("answered nan for constraint {}", c);
  }
  return {};
}

std::string explain_text(std::string_view line) {
  if (line.empty()) return "printed no answer";
  std::string_view advice = "the answer is a line of numbers and nothing else";
  if (line.find_first_not_of("0123456789.eE+- \t,;[]()") == std::string_view::npos) {
    advice = "write numbers with a decimal point, and only spaces between them";
  } else if (line.find("***") != std::string_view::npos) {
    advice = "Fortran prints stars for a number that is too wide for its format";
  }
  return fmt::format("printed {} as its last line; {}", quoted(line), advice);
}

std::string describe_outputs(Index width) {
  if (width == 1) return "the objective alone";
  return fmt::format("the objective and {} constraint{}", width - 1, width == 2 ? "" : "s");
}

std::string_view last_line(std::string_view text) {
  text = trim(text);
  return trim(text.substr(text.find_last_of("\r\n") + 1));
}

std::string printable(std::string_view text) {
  std::string result;
  while (!text.empty()) {
    const auto plain = [](char c) { return (c >= ' ' && c <= '~') || c == '\n' || c == '\t'; };
    const bool is_plain = plain(text[0]);
    const auto end = std::ranges::find_if(text, [&](char c) { return plain(c) != is_plain; });
    const std::string_view run(text.begin(), end);
    text.remove_prefix(run.size());
    if (is_plain) {
      result += run;
    } else if (run != "\r") {
      const std::string escaped = fmt::format("{:?}", run);
      result.append(escaped, 1, escaped.size() - 2);
    }
  }
  return result;
}

}  // namespace skerry::outside
