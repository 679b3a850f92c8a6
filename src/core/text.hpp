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

// A file's name need not be UTF-8, but TOML and HDF5's texts must be. A byte that is not becomes
// the private character U+EF00 + byte, and back.
bool is_utf8(std::string_view text);
std::string escape_bytes(std::string_view text);
std::string unescape_bytes(std::string_view text);

// The whole text as a number with a decimal point, whatever the locale. Reads nan and inf too.
std::optional<double> parse_number(std::string_view text);

// As parse_number, for whole numbers; 1e6 is one.
std::optional<Index> parse_integer(std::string_view text);

}  // namespace skerry
