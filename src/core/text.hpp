#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "skerry/core/types.hpp"

namespace skerry {

std::string_view trim(std::string_view text);

// The trimmed pieces between separators; empty pieces are kept.
std::vector<std::string> split(std::string_view text, char separator);

std::string join(const std::vector<std::string>& pieces, std::string_view separator);

// The whole text as a number with a decimal point, whatever the locale. Reads nan and inf too.
std::optional<double> parse_number(std::string_view text);

// As parse_number, for whole numbers; 1e6 is one.
std::optional<Index> parse_integer(std::string_view text);

}  // namespace skerry
