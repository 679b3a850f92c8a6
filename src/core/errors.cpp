#include "skerry/core/errors.hpp"

#include <algorithm>
#include <cctype>
#include <numeric>

#include "core/text.hpp"

namespace skerry {
namespace {

constexpr std::size_t kLongestName = 100;
constexpr std::size_t kShortestStem = 4;
constexpr std::size_t kMostListed = 40;

// Levenshtein's distance, blind to ASCII case.
std::size_t edit_distance(std::string_view a, std::string_view b) {
  const auto fold = [](char c) { return std::tolower(static_cast<unsigned char>(c)); };
  std::vector<std::size_t> row(b.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (const char letter : a) {
    std::size_t diagonal = row[0]++;
    for (std::size_t j = 1; j <= b.size(); ++j) {
      const std::size_t replaced = diagonal + (fold(letter) == fold(b[j - 1]) ? 0 : 1);
      diagonal = row[j];
      row[j] = std::min({replaced, row[j] + 1, row[j - 1] + 1});
    }
  }
  return row.back();
}

std::string as_member(std::string_view key) {
  std::string name(key);
  std::ranges::replace(name, '-', '_');
  return '`' + name + '`';
}

Spelling name_spelling = as_member;
Spelling origin_spelling = as_member;

}  // namespace

std::string option_name(std::string_view key) { return name_spelling(key); }
std::string option_origin(std::string_view key) { return origin_spelling(key); }

void set_option_spelling(Spelling name, Spelling origin) {
  name_spelling = std::move(name);
  origin_spelling = std::move(origin);
}

std::string suggest(std::string_view given, const std::vector<std::string>& known) {
  given = given.substr(0, kLongestName);
  std::vector<std::string> longer;
  for (const std::string& name : known) {
    if (given.size() >= kShortestStem && name.starts_with(given)) longer.push_back(name);
  }
  if (longer.size() > 1 && longer.size() <= kMostListed) {
    return fmt::format("did you mean {}?", join(longer, " or "));
  }

  const std::string* nearest = nullptr;
  std::size_t least = std::max<std::size_t>(2, given.size() / 3) + 1;
  for (const std::string& name : known) {
    const std::size_t distance = edit_distance(given, name);
    if (distance < least && distance < std::max(given.size(), name.size())) {
      least = distance;
      nearest = &name;
    }
  }
  if (nearest != nullptr) return fmt::format("did you mean {}?", *nearest);
  if (known.empty()) return "there are none";
  if (known.size() <= kMostListed) return "choose from " + join(known, ", ");
  return fmt::format("choose from {} and {} more",
                     join({known.begin(), known.begin() + kMostListed}, ", "),
                     known.size() - kMostListed);
}

}  // namespace skerry
