#pragma once

#include "islands/fabric.hpp"
#include "islands/island.hpp"

namespace skerry {

// What one rank's islands add to a run's record.
struct Contribution {
  std::vector<TraceRow> trace;
  std::vector<MigrationRow> migrations;
  std::vector<Improvement> improvements;
  std::vector<double> x;
  std::vector<double> constraints;

  void add(Island& island, const std::vector<MigrationRow>& received,
           const std::vector<Improvement>& history);
  void add_best(const Evaluator& evaluator);

  void fields(Archive& archive);
};

// Joins every rank's contribution on rank 0, in a record that also describes the plan.
RunRecord assemble(const RunPlan& plan, Contribution ours, Fabric& fabric);

}  // namespace skerry
