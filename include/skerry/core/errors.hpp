#pragma once

#include <fmt/core.h>
#if FMT_VERSION >= 110000  // fmt::format moved to the heavier header
#include <fmt/format.h>
#endif

#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

namespace skerry {

// Something the user gave is wrong: exit status 2. Any other exception gives status 1.
class InputError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

template <class... Args>
[[noreturn]] void refuse(fmt::format_string<Args...> message, Args&&... args) {
  throw InputError(fmt::format(message, std::forward<Args>(args)...));
}

template <class... Args>
[[noreturn]] void fail(fmt::format_string<Args...> message, Args&&... args) {
  throw std::runtime_error(fmt::format(message, std::forward<Args>(args)...));
}

// Ends a message about an unknown name: "did you mean X?" or, if none is near, "choose from A, B".
std::string suggest(std::string_view given, const std::vector<std::string>& known);

}  // namespace skerry
