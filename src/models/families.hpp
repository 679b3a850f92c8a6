#pragma once

#include "models/learner.hpp"

namespace skerry {

// Each is defined in the file of its name.
using LearnerFactory = std::unique_ptr<Learner>(const Design& design, const Samples& samples,
                                                std::uint64_t seed);
LearnerFactory make_ridge, make_elm, make_lssvm, make_network, make_forest, make_boosting,
    make_perceptron;

}  // namespace skerry
