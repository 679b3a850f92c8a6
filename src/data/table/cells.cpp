#include "data/table/cells.hpp"

#include <fast_float/fast_float.h>
#include <fmt/format.h>
#include <utf8proc.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdlib>
#include <memory>

#include "core/text.hpp"

namespace skerry::table {
namespace {

constexpr std::size_t kLongestValue = 400;  // bytes; a longer cell is prose

// What spreadsheets, plant historians and statistics programs write for no reading.
constexpr auto kGapWords = std::to_array<std::string_view>(
    {"na",         "n/a",         "n.a.",        "n/d",          "nd",          "n.d.",
     "<na>",       "nan",         "-nan",        "inf",          "+inf",        "-inf",
     "infinity",   "-infinity",   "null",        "none",         "nil",         "missing",
     "bad",        "bad input",   "bad data",    "bad value",    "bad total",   "no data",
     "no sample",  "no result",   "no value",    "error",        "err",         "i/o timeout",
     "timeout",    "comm fail",   "calc failed", "calc off",     "scan off",    "shutdown",
     "intf shut",  "pt created",  "configure",   "failed",       "not connect", "out of serv",
     "over range", "under range", "invalid",     "arc off-line", "offline",     "\\n"});

constexpr auto kMonths = std::to_array<std::string_view>(
    {"jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec"});

constexpr auto kWeekdays =
    std::to_array<std::string_view>({"mon", "tue", "wed", "thu", "fri", "sat", "sun"});

void replace_all(std::string& text, std::string_view old, char with) {
  for (auto at = text.find(old); at != std::string::npos; at = text.find(old, at)) {
    text.erase(at + 1, old.size() - 1);
    text[at] = with;
  }
}

// Folds the ways of writing a sign, an exponent, a percentage and a price into one.
std::string plain_spelling(std::string_view cell) {
  std::string text = fold(cell);
  replace_all(text, "\u2212", '-');
  replace_all(text, "\u2013", '-');
  replace_all(text, "\u2019", '\'');
  for (const std::string_view unit : {"%", "$", "\u20AC", "\u00A3", "\u00A5"}) {
    const auto at = text.find(unit);
    if (at != std::string::npos && (at + unit.size() == text.size() || !is_digit(text[0]))) {
      text = std::string(trim(text.erase(at, unit.size())));
    }
  }
  if (text.size() < 2) return text;
  if (text.front() == '(' && text.back() == ')') {
    text.front() = '-';
    text.pop_back();
  } else if (text.back() == '-') {
    std::rotate(text.begin(), text.end() - 1, text.end());
  } else if (text[0] == '+' && text[1] != '-') {
    text.erase(0, 1);
  }
  const auto exponent = text.find('d');  // Fortran's 1.5D+02
  if (exponent != std::string::npos && text.find_first_of("+-", exponent) == exponent + 1) {
    text[exponent] = 'e';
  }
  return text;
}

// Groups of three digits, or of two and then three as in India, after a first one that is not 0.
bool is_grouped(std::string_view whole, char mark) {
  const auto groups = split(whole, mark);
  if (groups[0].empty() || groups[0].size() > 3 || groups[0][0] == '0') return false;
  const auto middle_has = [&](std::size_t size) {
    return std::all_of(groups.begin() + 1, groups.end() - 1,
                       [&](const auto& group) { return group.size() == size; });
  };
  return groups.back().size() == 3 &&
         (middle_has(3) || (mark == ',' && groups[0].size() < 3 && middle_has(2)));
}

double read_with_mark(std::string text, char decimal) {
  const std::size_t start = text.starts_with('-') ? 1 : 0;
  const std::size_t end = std::min(text.find(decimal), text.size());
  const auto first = text.find_first_not_of("0123456789", start);
  if (first < end && std::string_view(".,' ").find(text[first]) != std::string_view::npos) {
    const char mark = text[first];
    // An exponent never follows grouped digits, so 1.234e5 proves its point.
    if (text.find('e') != std::string::npos) return kNaN;
    if (!is_grouped(std::string_view(text).substr(start, end - start), mark)) return kNaN;
    text.erase(std::remove(text.begin(), text.begin() + end, mark), text.begin() + end);
  }
  return read_plain_number(text, decimal);
}

bool is_gap(std::string_view folded) {
  const bool spreadsheet_error =
      folded.starts_with('#') &&
      (folded.ends_with('!') || folded.ends_with('?') || folded == "#n/a" || folded == "#nv");
  return spreadsheet_error || folded.find_first_not_of("-?*.#\u2013\u2014") == std::string::npos ||
         std::ranges::find(kGapWords, folded) != kGapWords.end();
}

// As in "Fri, 1 Mar 2024", or "D-1/3/90".
std::string_view without_lead(std::string_view folded) {
  const std::size_t letters = std::ranges::find_if_not(folded, is_lower) - folded.begin();
  const bool weekday = std::ranges::count(kWeekdays, folded.substr(0, 3)) > 0;
  if (!weekday && (letters != 1 || std::ranges::count(folded, '/') != 2)) return folded;
  return folded.substr(std::min(folded.find_first_not_of(" ,.-", letters), folded.size()));
}

// Runs of digits with date or time marks between them, or with a month's name.
bool is_date(std::string_view folded) {
  int numbers = 0;
  bool month = false;
  for (auto at = folded.begin(); at != folded.end();) {
    if (is_digit(*at)) {
      ++numbers;
      at = std::find_if_not(at, folded.end(), is_digit);
    } else if (is_lower(*at)) {
      const std::string_view word(at, std::find_if_not(at, folded.end(), is_lower));
      const bool remark = numbers >= 2 && word.size() <= 4;  // T, Z, pm, CEST
      const bool ordinal = numbers == 1 && word.size() == 2 && is_digit(at[-1]);
      if (!is_month(word) && !remark && !ordinal) return false;
      month = month || is_month(word);
      at += std::ssize(word);
    } else {
      ++at;
    }
  }
  if (month) return numbers > 0;
  if (numbers < 2 || !is_digit(folded.front())) return false;
  const auto is_mark = [](char letter) { return letter == '-' || letter == '/' || letter == ':'; };
  return std::ranges::any_of(folded, is_mark) || std::ranges::count(folded, '.') > 1 ||
         folded.find("\u5E74") != std::string::npos;
}

}  // namespace

char Readings::mark() const {
  if (std::isnan(point) == std::isnan(comma)) return 0;
  return std::isnan(comma) ? '.' : ',';
}

[[gnu::flatten]] double read_plain_number(std::string_view cell, char mark) {
  double value = 0.0;
  const char* end = cell.data() + cell.size();
  const fast_float::parse_options format(fast_float::chars_format::general, mark);
  const auto result = fast_float::from_chars_advanced(cell.data(), end, value, format);
  return result.ec == std::errc() && result.ptr == end && std::isfinite(value) ? value : kNaN;
}

Readings read_number(std::string_view cell) {
  if (cell.empty() || cell.size() > kLongestValue || is_lower(cell[0] | ' ')) return {};
  if (cell.find(':') != std::string_view::npos) return {};  // spares every timestamp the work below
  const std::string text = plain_spelling(cell);
  return {read_with_mark(text, '.'), read_with_mark(text, ',')};
}

double read_switch(std::string_view cell) {
  constexpr std::array kStates{"false", "true", "off", "on", "no", "yes", "n", "y"};
  const auto found = std::ranges::find(kStates, fold(cell));
  return found == kStates.end() ? kNaN : (found - kStates.begin()) % 2;
}

bool is_month(std::string_view folded) {
  return std::ranges::count(kMonths, folded.substr(0, 3)) > 0;
}

CellKind classify(std::string_view cell) {
  if (cell.empty()) return CellKind::kEmpty;
  if (cell.size() > kLongestValue) return CellKind::kText;
  if (!std::isnan(read_plain_number(cell, '.')) || read_number(cell).any()) {
    return CellKind::kNumber;
  }
  const std::string folded = fold(cell);
  if (folded.empty()) return CellKind::kEmpty;
  if (is_date(without_lead(folded))) return CellKind::kDate;
  return is_gap(folded) ? CellKind::kGap : CellKind::kText;
}

std::string fold(std::string_view text) {
  if (std::ranges::all_of(text, [](unsigned char byte) { return byte < 0x80; })) {
    std::string lower(trim(text));
    for (char& letter : lower) letter = letter >= 'A' && letter <= 'Z' ? letter | ' ' : letter;
    return lower;
  }
  utf8proc_uint8_t* mapped = nullptr;
  const auto size = utf8proc_map(
      reinterpret_cast<const utf8proc_uint8_t*>(text.data()), std::ssize(text), &mapped,
      static_cast<utf8proc_option_t>(UTF8PROC_COMPOSE | UTF8PROC_COMPAT | UTF8PROC_CASEFOLD |
                                     UTF8PROC_IGNORE));
  const std::unique_ptr<void, void (*)(void*)> owner(mapped, std::free);
  if (size < 0) return std::string(text);
  return std::string(trim({reinterpret_cast<const char*>(mapped), static_cast<size_t>(size)}));
}

std::string quote(std::string_view text) {
  std::size_t size = std::min<std::size_t>(text.size(), 60);
  while (size < text.size() && (text[size] & 0xC0) == 0x80) ++size;  // a letter stays whole
  std::string shown(text.substr(0, size));
  std::ranges::replace_if(
      shown, [](unsigned char byte) { return byte < ' '; }, ' ');
  return fmt::format("\"{}{}\"", shown, size < text.size() ? "..." : "");
}

}  // namespace skerry::table
