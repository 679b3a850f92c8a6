#pragma once

#include <functional>

#include "models/learner.hpp"
#include "skerry/core/problem.hpp"

namespace skerry {

// The search for a learner's genes, starting from the untuned ones. Each rank that evaluates makes
// a learner of its own.
Problem tuning_problem(std::string name, std::function<std::unique_ptr<Learner>()> make);

}  // namespace skerry
