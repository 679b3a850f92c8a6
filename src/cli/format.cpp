#include "cli/format.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <cmath>

namespace skerry {
namespace {

std::size_t characters_in(const std::string& text) {
  return std::ranges::count_if(text, [](char c) { return (c & 0xC0) != 0x80; });
}

}  // namespace

std::string grouped(Index number) {
  std::string text = std::to_string(number);
  for (Index at = std::ssize(text) - 3; at > (number < 0 ? 1 : 0); at -= 3) text.insert(at, 1, ',');
  return text;
}

std::string counted(Index number, std::string_view noun) {
  return fmt::format("{} {}{}", grouped(number), noun, number == 1 ? "" : "s");
}

std::string duration(double seconds) {
  if (!(seconds >= 100.0)) return fmt::format("{:.3g} s", seconds);
  const double minutes = std::floor(seconds / 60);
  if (minutes < 100.0) {
    return fmt::format("{} min {:.0f} s", minutes, std::floor(seconds - 60 * minutes));
  }
  return fmt::format("{:.0f} h {} min", std::floor(minutes / 60), std::fmod(minutes, 60.0));
}

std::string printable(std::string_view text) {
  std::string shown;
  for (const char c : text) {
    const bool control = std::iscntrl(static_cast<unsigned char>(c)) != 0 && c != '\n' && c != '\t';
    shown += control ? fmt::format("\\x{:02x}", c) : std::string(1, c);
  }
  return shown;
}

std::string shell_word(const std::string& text) {
  const auto plain = [](unsigned char c) {
    return std::isalnum(c) != 0 || std::string_view("_-./:,+=@").find(c) != std::string_view::npos;
  };
  if (!text.empty() && std::ranges::all_of(text, plain)) return text;
  std::string quoted = "'";
  for (const char c : text) quoted += c == '\'' ? std::string("'\\''") : std::string(1, c);
  return quoted + "'";
}

std::string aligned(const std::vector<std::vector<std::string>>& rows) {
  std::vector<std::size_t> widths;
  for (const auto& row : rows) {
    widths.resize(std::max(widths.size(), row.size()));
    for (std::size_t c = 0; c + 1 < row.size(); ++c) {
      widths[c] = std::max(widths[c], characters_in(row[c]));
    }
  }
  std::string text;
  for (const auto& row : rows) {
    for (std::size_t c = 0; c < row.size(); ++c) {
      text += printable(row[c]);
      if (c + 1 < row.size()) text.append(widths[c] - characters_in(row[c]) + 2, ' ');
    }
    text += '\n';
  }
  return text;
}

}  // namespace skerry
