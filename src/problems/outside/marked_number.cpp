#include "problems/outside/marked_number.hpp"

#include <algorithm>
#include <cstring>

#include "core/text.hpp"
#include "problems/outside/lines.hpp"

namespace skerry::outside {
namespace {

constexpr std::size_t kShownBefore = 120;
constexpr std::size_t kWidestPadding = 1024;
constexpr std::size_t kNone = std::string_view::npos;

bool is_digit(char c) { return c >= '0' && c <= '9'; }
bool is_letter(char c) { return ((c | 32) >= 'a' && (c | 32) <= 'z') || c == '_'; }

// The length of the number at the start of the text; 0 if there is none.
std::size_t number_length(std::string_view text) {
  const auto at = [text](std::size_t i) { return i < text.size() ? text[i] : ' '; };
  const auto is_sign = [](char c) { return c == '+' || c == '-'; };
  const auto past = [&](std::size_t i, auto belongs) {
    while (belongs(at(i))) ++i;
    return i;
  };
  const std::size_t start = is_sign(at(0)) ? 1 : 0;
  if (is_letter(at(start))) {  // nan and inf are numbers too
    const std::size_t end = past(start, [](char c) { return is_letter(c) || is_digit(c); });
    return parse_number(text.substr(start, end - start)) ? end : 0;
  }
  std::size_t end = past(start, is_digit);
  const bool has_point = at(end) == '.';
  if (has_point) end = past(end + 1, is_digit);
  if (end - start == (has_point ? 1 : 0)) return 0;

  const bool lettered = std::string_view("EeDdQq").find(at(end)) != kNone;
  const std::size_t digits =
      end + (lettered ? 1 : 0) + (is_sign(at(end + (lettered ? 1 : 0))) ? 1 : 0);
  const std::size_t last = past(digits, is_digit);
  // Fortran drops the letter from an exponent of three digits.
  const bool bare = has_point && digits > end && last == digits + 3 && at(last) != '.';
  return last > digits && (lettered || bare) ? last : end;
}

bool is_blank(char c) { return c == ' ' || c == '\t'; }

// How much of the text's start the marker covers, or 0. Programs pad their columns, so more blanks
// may follow one within the marker.
std::size_t matched_length(std::string_view marker, std::string_view text) {
  std::size_t at = 0;
  for (std::size_t m = 0; m < marker.size(); ++m) {
    const bool after_gap = m > 0 && is_blank(marker[m - 1]) && !is_blank(marker[m]);
    while (after_gap && at < text.size() && is_blank(text[at])) ++at;
    if (at == text.size() || (is_blank(marker[m]) ? !is_blank(text[at]) : text[at] != marker[m])) {
      return 0;
    }
    ++at;
  }
  return at;
}

// The start and the end of the marker's last occurrence.
std::pair<std::size_t, std::size_t> find_last(std::string_view marker, std::string_view text) {
  const std::size_t lead = marker.find_first_not_of(" \t");
  const std::string_view word = marker.substr(lead, marker.find_first_of(" \t", lead) - lead);
  std::pair last(kNone, kNone);
  for (std::size_t at = lead; at < text.size(); ++at) {
    const void* found = memmem(text.data() + at, text.size() - at, word.data(), word.size());
    if (found == nullptr) break;
    at = static_cast<const char*>(found) - text.data();
    const std::size_t length = matched_length(marker, text.substr(at - lead));
    if (length > 0) last = {at - lead, at - lead + length};
  }
  return last;
}

}  // namespace

void MarkedNumber::feed(std::string_view piece) {
  recent_ += piece;
  const auto [last, end] = marker_.empty() ? std::pair(kNone, kNone) : find_last(marker_, recent_);
  if (last != kNone && end + piece.size() > recent_.size()) {
    const std::size_t line = last == 0 ? 0 : recent_.rfind('\n', last - 1) + 1;
    const std::size_t begin = std::max(line, last - std::min(last, kShownBefore));
    after_ = end - begin;
    context_.assign(recent_, begin, after_ + kReach);
    seen_ = true;
  } else if (seen_) {
    context_ += piece.substr(0, after_ + kReach - context_.size());
  }
  recent_.erase(0, recent_.size() - std::min(recent_.size(), marker_.size() + kWidestPadding));
}

std::optional<MarkedNumber::Found> MarkedNumber::find(
    const std::vector<std::string>& others) const {
  const std::string_view text = context_;
  const std::size_t first_line_end = text.find('\n', after_);
  for (std::size_t at = after_; at < text.size();) {
    const std::size_t length = number_length(text.substr(at));
    if (length == 0) {
      // The digits of a name such as v1 are no number.
      const bool in_name = is_letter(text[at++]);
      while (in_name && at < text.size() && (is_letter(text[at]) || is_digit(text[at]))) ++at;
      continue;
    }
    if (at + length == after_ + kReach) break;  // it may have been cut
    const std::size_t line = at == 0 ? 0 : text.rfind('\n', at - 1) + 1;
    const auto precedes = [before = text.substr(line, at - line)](const std::string& other) {
      return !other.empty() && before.find(trim(other)) != kNone;
    };
    // Fortran prints stars for a number that is too wide, and SPICE echoes a measurement that
    // failed.
    const std::string_view rest = trim(text.substr(after_, first_line_end - after_));
    if (rest.starts_with("****") || rest.ends_with(" failed!") ||
        (at > first_line_end && std::ranges::any_of(others, precedes))) {
      break;
    }
    const auto value = parse_printed(text.substr(at, length));
    if (!value) break;
    return Found{*value, std::string(trim(text.substr(line, text.find('\n', at) - line)))};
  }
  return std::nullopt;
}

}  // namespace skerry::outside
