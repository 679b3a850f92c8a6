#include "skerry/core/objective.hpp"

#include "skerry/core/archive.hpp"

namespace skerry {

void Outcome::fields(Archive& archive) {
  archive("status", status);
  archive("attempts", attempts);
  archive("exit_code", exit_code);
  archive("seconds", seconds);
  archive("message", message);
}

}  // namespace skerry
