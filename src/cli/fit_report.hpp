#pragma once

#include "skerry/study/fit.hpp"
#include "terminal.hpp"

namespace skerry {

// The summary of a fit, or its JSON document.
void print_fit(Terminal& terminal, const Fit& fit, bool json);

}  // namespace skerry
