#include "skerry/core/types.hpp"

namespace skerry {

std::string_view version() { return SKERRY_VERSION; }

}  // namespace skerry
