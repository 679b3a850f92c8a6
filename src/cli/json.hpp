#pragma once

#include <nlohmann/json.hpp>

namespace skerry {

using Json = nlohmann::ordered_json;

// Numbers read back to the same bits, and those that are not finite become null. Bytes that are not
// UTF-8, as in a file name, become replacement characters.
inline std::string to_text(const Json& json) {
  return json.dump(-1, ' ', false, Json::error_handler_t::replace);
}

}  // namespace skerry
