#include <chrono>

#include "skerry/core/types.hpp"

namespace skerry {

double now() {
  return std::chrono::duration<double>(std::chrono::steady_clock::now().time_since_epoch()).count();
}

}  // namespace skerry
