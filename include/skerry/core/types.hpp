#pragma once

#include <cstddef>
#include <cstdint>
#include <limits>
#include <string>
#include <string_view>

namespace skerry {

using Index = std::int64_t;
using Bytes = std::string;

inline constexpr double kInfinity = std::numeric_limits<double>::infinity();
inline constexpr double kNaN = std::numeric_limits<double>::quiet_NaN();

// A count of evaluations or generations that is never reached, yet safe to add to.
inline constexpr Index kUnlimited = Index{1} << 61;

constexpr Index ceil_div(Index a, Index b) { return (a + b - 1) / b; }

// Seconds on a clock that only moves forward.
double now();

std::string_view version();

}  // namespace skerry
