#pragma once

#include "cli/terminal.hpp"
#include "fit/fit.hpp"

namespace skerry {

// The summary of a fit, or its JSON document.
void print_fit(Terminal& terminal, const Fit& fit, bool json);

}  // namespace skerry
