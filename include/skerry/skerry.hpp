#pragma once

// The search as a library: find_package(skerry), then link skerry::skerry. See docs/library.md.

#include <mpi.h>

#include <functional>
#include <span>

#include "skerry/core/errors.hpp"
#include "skerry/islands/plan.hpp"

namespace skerry {

struct Wishes {
  // From Recipe::of("de+cmaes"), or of a Method of your own. Islands default to one on each rank.
  Recipe recipe = Recipe::of("auto");
  // With none, 10,000 evaluations for each variable, up to a million.
  Limits limits = {};
  std::uint64_t seed = 1;
  // All its ranks make the call together. MPI_COMM_NULL runs here alone, and needs no MPI_Init.
  MPI_Comm communicator = MPI_COMM_NULL;
};

// Every rank gets the same record, and it is the one that `skerry run` would give. Bad input throws
// InputError. If the objective throws on any rank, that rank rethrows and the others throw too.
RunRecord solve(const Problem& problem, const Wishes& wishes = {});

// Return NaN to fail a point.
RunRecord minimize(const std::function<double(std::span<const double>)>& function,
                   const std::vector<double>& lower, const std::vector<double>& upper,
                   const Wishes& wishes = {});

}  // namespace skerry
