#pragma once

// Skerry as a library: find_package(skerry), then link skerry::skerry. See docs/library.md.
// Bad input throws InputError. An exception on any rank, the objective's too, ends the call on all.

#include <functional>
#include <span>

#include "skerry/algorithms/ask_and_tell.hpp"
#include "skerry/context.hpp"
#include "skerry/core/errors.hpp"
#include "skerry/islands/optimizer.hpp"
#include "skerry/model.hpp"
#include "skerry/options.hpp"

namespace skerry {

// One run with no files, signals or threads.
struct RunOptions {
  // From Recipe::of("de+cmaes"), or of a Method of your own. Islands default to one on each rank.
  Recipe recipe = Recipe::of("auto");
  // With none, 10,000 evaluations for each variable, up to a million.
  Limits limits = {};
  std::uint64_t seed = 1;
  // All its ranks make the call together. MPI_COMM_NULL runs here alone, and needs no MPI_Init.
  MPI_Comm communicator = MPI_COMM_NULL;
};
using Wishes = RunOptions;

// Every rank gets the same record, and it is the one that `skerry run` would give.
RunRecord solve(const Problem& problem, const RunOptions& options = {});

// Return NaN to fail a point.
RunRecord minimize(const std::function<double(std::span<const double>)>& function,
                   const std::vector<double>& lower, const std::vector<double>& upper,
                   const RunOptions& options = {});

// A search to ask and tell, for a problem that needs no objective. Expect `parallel` points out at
// once.
Optimizer make_optimizer(const Problem& problem, const RunOptions& options = {},
                         Index parallel = 1);

struct StudyResult {
  bool finished = false;
  // In study order, on every rank. Of a stopped study, rank 0 has the runs so far.
  std::vector<RunRecord> runs = {};
};

// All that `skerry run` does, on all the context's ranks together.
StudyResult run_study(const StudyOptions& options, const Context& context = {});

}  // namespace skerry
