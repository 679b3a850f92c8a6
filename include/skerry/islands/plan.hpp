#pragma once

#include <cstdint>
#include <memory>
#include <optional>

#include "skerry/core/problem.hpp"
#include "skerry/islands/layout.hpp"
#include "skerry/islands/record.hpp"

namespace skerry {

// The first rule reached stops a run.
struct Limits {
  Index evaluations = kUnlimited;     // over all islands
  Index generations = kUnlimited;     // on each island
  std::optional<double> target = {};  // in the user's sense
  double seconds = kInfinity;
};

// All that decides a run's result.
struct RunPlan {
  std::shared_ptr<const Problem> problem;
  Layout layout;
  Limits limits;
  std::uint64_t seed = 1;
  Scheduling schedule = Scheduling::kLockstep;
  std::optional<Index> parallel = {};  // evaluations at once; if not given, one for each island
};

// With no limit but perhaps a target, adds a budget that suits the problem.
Limits with_default_budget(Limits limits, const Problem& problem);

// The record of a run that has yet to start.
RunRecord describe(const RunPlan& plan);

}  // namespace skerry
