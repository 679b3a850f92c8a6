#pragma once

#include "data/dataset.hpp"

namespace skerry {

// Adds the hour, the weekday and the season to the features, each if it lowers a quick model's
// error in forward validation.
void add_helpful_calendar(Dataset& data);

}  // namespace skerry
