#pragma once

#include <string>

#include "skerry/core/types.hpp"

namespace skerry {

// Each member is the flag of the same name in `skerry predict`.
struct PredictOptions {
  bool continues = false;  // the rows follow on from the training table
  bool adapt = false;      // each row learns from the measurements of earlier ones
  std::string dates = {};  // "dmy", "mdy" or "ymd", where the stamps do not tell
};

// What is said of one row. The numbers are NaN if it cannot be predicted.
struct Prediction {
  double value = kNaN;
  double lower = kNaN;  // of the 90% interval
  double upper = kNaN;
  bool outside = false;  // an input lies outside its training range, or is a new word
  Index missing = 0;     // how many inputs had to be estimated
};

}  // namespace skerry
