#pragma once

#include <fmt/core.h>
#if FMT_VERSION >= 110000  // fmt::format moved to the heavier header
#include <fmt/format.h>
#endif

#include <functional>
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

// Runs `read`, and begins any refusal with `where`.
template <class Read>
auto prefixing(const std::string& where, Read read) {
  try {
    return read();
  } catch (const InputError& error) {
    refuse("{}: {}", where, error.what());
  }
}

// How a message names an option: `time_limit` for "time-limit", unless the client has set a
// spelling of its own. The origin begins a message, and may add where the option was given.
std::string option_name(std::string_view key);
std::string option_origin(std::string_view key);

using Spelling = std::function<std::string(std::string_view key)>;
void set_option_spelling(Spelling name, Spelling origin);

// Ends a message about an unknown name: "did you mean X?" or, if none is near, "choose from A, B".
std::string suggest(std::string_view given, const std::vector<std::string>& known);

}  // namespace skerry
