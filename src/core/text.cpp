#include "core/text.hpp"

#include <fast_float/fast_float.h>
#include <utf8proc.h>

#include <array>
#include <charconv>
#include <cmath>

namespace skerry {
namespace {

constexpr utf8proc_int32_t kEscapes = 0xEF00;

// Moves the first character, or else the first byte, out of the text. A byte's code is -1.
std::pair<utf8proc_int32_t, std::string_view> pop_character(std::string_view& text) {
  utf8proc_int32_t code = -1;
  const auto length = utf8proc_iterate(reinterpret_cast<const utf8proc_uint8_t*>(text.data()),
                                       std::ssize(text), &code);
  const std::string_view bytes = text.substr(0, length > 0 ? length : 1);
  text.remove_prefix(bytes.size());
  return {code, bytes};
}

}  // namespace

std::string_view trim(std::string_view text) {
  constexpr std::string_view kBlank = " \t\r\n";
  const std::size_t first = text.find_first_not_of(kBlank);
  if (first == std::string_view::npos) return {};
  return text.substr(first, text.find_last_not_of(kBlank) - first + 1);
}

std::vector<std::string> split(std::string_view text, char separator) {
  std::vector<std::string> pieces;
  while (true) {
    const std::size_t end = text.find(separator);
    pieces.emplace_back(trim(text.substr(0, end)));
    if (end == std::string_view::npos) return pieces;
    text.remove_prefix(end + 1);
  }
}

std::string join(const std::vector<std::string>& pieces, std::string_view separator) {
  std::string text;
  for (const std::string& piece : pieces) {
    if (&piece != pieces.data()) text += separator;
    text += piece;
  }
  return text;
}

bool is_utf8(std::string_view text) {
  while (!text.empty()) {
    if (pop_character(text).first < 0) return false;
  }
  return true;
}

std::string escape_bytes(std::string_view text) {
  std::string escaped;
  while (!text.empty()) {
    const auto [code, bytes] = pop_character(text);
    std::array<utf8proc_uint8_t, 4> spelt{};
    if (code >= 0) {
      escaped += bytes;
    } else {
      escaped.append(
          spelt.begin(),
          spelt.begin() +
              utf8proc_encode_char(kEscapes + static_cast<unsigned char>(bytes[0]), spelt.data()));
    }
  }
  return escaped;
}

std::string unescape_bytes(std::string_view text) {
  std::string raw;
  while (!text.empty()) {
    const auto [code, bytes] = pop_character(text);
    raw += code >> 7 == (kEscapes + 0x80) >> 7 ? std::string(1, static_cast<char>(code))
                                               : std::string(bytes);
  }
  return raw;
}

std::optional<double> parse_number(std::string_view text) {
  if (text.starts_with('+') && !text.starts_with("+-")) text.remove_prefix(1);
  double value = 0.0;
  const char* end = text.data() + text.size();
  const auto result = fast_float::from_chars(text.data(), end, value);
  if (result.ec == std::errc::invalid_argument || result.ptr != end) return std::nullopt;
  return value;
}

std::optional<Index> parse_integer(std::string_view text) {
  Index whole = 0;
  const char* end = text.data() + text.size();
  const auto result = std::from_chars(text.data(), end, whole);
  if (result.ec == std::errc() && result.ptr == end) return whole;

  const auto number = parse_number(text);
  if (!number || !(std::abs(*number) < 0x1p63) || *number != std::floor(*number)) {
    return std::nullopt;
  }
  return static_cast<Index>(*number);
}

}  // namespace skerry
