#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "skerry/core/types.hpp"

namespace skerry {

// "1,200,000"
std::string grouped(Index number);
// "1 run", "2,000 runs"
std::string counted(Index number, std::string_view noun);
// "0.042 s", "12 s", "3 min 20 s", "5 h 12 min"
std::string duration(double seconds);

// With control characters, which could steer a terminal, spelt out. Tabs and line ends stay.
std::string printable(std::string_view text);
// In quotes, if a shell would otherwise take it apart.
std::string shell_word(const std::string& text);

// Columns two spaces apart, each as wide as its widest cell.
std::string aligned(const std::vector<std::vector<std::string>>& rows);

}  // namespace skerry
