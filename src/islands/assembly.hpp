#pragma once

#include "islands/communicator.hpp"
#include "islands/island.hpp"

namespace skerry {

// How a run stands at the end of an epoch; the same on every rank.
struct RunStatus {
  Index generation = -1;  // the last that has run; 0 is the start
  Index evaluations = 0;
  Index failures = 0;
  Score best = {};
  Index best_island = 0;
};

// What one rank's islands add to a run's record.
struct Contribution {
  std::vector<TraceRow> trace;
  std::vector<MigrationRow> migrations;
  std::vector<Improvement> improvements;
  std::vector<double> x;
  std::vector<double> constraints;
  std::vector<double> responses;
  NoisyBest estimate;  // that of most merit
  Index rounds = 0;    // the most of any island
  double seconds = 0.0;

  void add(Island& island, const std::vector<MigrationRow>& received,
           const std::vector<Improvement>& history);
  void add_best(const Evaluator& evaluator);

  void fields(Archive& archive);
};

// Joins every rank's contribution on rank 0, in a record that also describes the plan.
// `stopped` is empty for a run that goes on.
RunRecord assemble(const RunPlan& plan, Contribution ours, Communicator& communicator,
                   const RunStatus& status, std::string_view stopped);

}  // namespace skerry
