#pragma once

#include <functional>
#include <optional>

#include "skerry/islands/plan.hpp"

namespace skerry {

// The runs numbered first, first + stride, ...
struct RunNumbers {
  Index first = 0;
  Index stride = 1;
  Index count = 0;
};

// A set of runs, and what placing them on workers needs to know of them all.
struct Runs {
  RunNumbers numbers;
  // Runs with one Problem object share its open objective.
  std::function<RunPlan(Index run)> plan = {};
  Index least_islands = 1;
  Problem::Kind costliest = Problem::Kind::kFormula;
  Scheduling schedule = Scheduling::kLockstep;
  std::optional<Index> parallel = {};  // the most evaluations of one run at once, if that is given
  bool keeps_final_states = false;     // so that they can be continued
};

// Workers take whole runs first, in groups. A group's workers hold its run's islands, and those
// left over share the evaluations. In an asynchronous job, all of them only evaluate.
struct Placement {
  Index workers = 1;
  Index runs_at_once = 1;
  Index group_size = 1;
  Index points_at_once = 1;  // of one run

  Index holders() const { return runs_at_once * group_size; }
  bool has_spare_workers() const { return workers > holders(); }
};

inline Placement place(Index workers, Index unfinished, const Runs& runs) {
  const bool asynchronous = runs.schedule == Scheduling::kAsynchronous;
  // In lockstep, formulas are never shared, so there is nothing to hold back.
  const auto parallel =
      asynchronous || runs.costliest != Problem::Kind::kFormula ? runs.parallel : std::nullopt;
  const Index at_once = std::min(unfinished, ceil_div(workers, parallel.value_or(1)));
  if (asynchronous) return {workers, at_once, 0, parallel.value_or(ceil_div(workers, at_once))};
  const Index points = parallel.value_or(workers);
  return {workers, at_once, std::min({runs.least_islands, workers / at_once, points}), points};
}

}  // namespace skerry
