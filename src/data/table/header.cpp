#include <algorithm>
#include <functional>

#include "core/text.hpp"
#include "data/table/cells.hpp"
#include "skerry/core/errors.hpp"
#include "skerry/data/table.hpp"

namespace skerry {
namespace {

std::string as_given(std::string_view name) { return std::string(trim(name)); }

// "Top temp" and "top_temp" are one name. So are the copies of a name that the header repeats.
std::string as_words(std::string_view name) {
  std::string words = table::fold(name.substr(0, name.rfind(" (column ")));
  std::erase_if(words, [](char letter) { return letter == ' ' || letter == '_'; });
  return words;
}

}  // namespace

std::optional<Index> TableHeader::find(std::string_view name) const {
  for (const auto spell : {as_given, table::fold, as_words}) {
    const std::string wanted = spell(name);
    std::vector<std::string> matches;
    Index column = 0;
    for (Index c = 0; c < std::ssize(names); ++c) {
      if (spell(names[c]) != wanted) continue;
      matches.push_back(table::quote(names[c]));
      column = c;
    }
    if (matches.size() == 1) return column;
    if (matches.size() > 1) {
      matches.resize(std::min<std::size_t>(matches.size(), 5));
      refuse("{}: {} could be {}; give the exact name or the column's number", source,
             table::quote(name), join(matches, " or "));
    }
  }
  const auto number = parse_integer(name);
  if (number && *number >= 1 && *number <= std::ssize(names)) return *number - 1;
  return std::nullopt;
}

Index TableHeader::require(std::string_view name, std::string_view purpose) const {
  if (const auto column = find(name)) return *column;
  const std::string help =
      named ? suggest(name, names)
            : fmt::format("the file has no header row, so its columns go by number, 1 to {}",
                          names.size());
  refuse("{}: no column {}{}; {}", source, table::quote(name), purpose, help);
}

}  // namespace skerry
