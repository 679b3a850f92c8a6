#pragma once

#include <string>

#include "skerry/core/problem.hpp"

namespace skerry::benchmarks {

enum class PeerObjective {
  kItsOwn,  // pagmo's function of the same name
  kOurs,    // skerry's, a point at a time
};

// Runs pagmo's de, pso, ga, abc or cmaes, set as ours is and with no stop but the generations.
// de-exp is its default DE, whose crossover draws far fewer random numbers.
// Returns the evaluations that pagmo counted.
Index run_pagmo(const std::string& algorithm, const Problem& problem, PeerObjective objective,
                Index population, Index generations);

}  // namespace skerry::benchmarks
