#pragma once

#include <cmath>
#include <string>

#include "skerry/core/types.hpp"

namespace skerry {

// A named result of an evaluation, in the user's units. With no goal and no limit it is only
// logged.
struct Response {
  std::string name = {};
  std::string unit = {};
  std::string goal = {};  // "minimize", "maximize" or empty
  double at_least = kNaN;
  double at_most = kNaN;
  double equals = kNaN;

  bool limited() const {
    return !std::isnan(at_least) || !std::isnan(at_most) || !std::isnan(equals);
  }
};

}  // namespace skerry
