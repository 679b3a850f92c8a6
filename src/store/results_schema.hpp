#pragma once

#include <algorithm>

#include "store/results.hpp"

namespace skerry {

// The rows of a results file's tables; docs/file-formats.md explains each column.

// The columns of /runs that a record does not hold as they are.
struct RunExtras {
  Index run = 0;
  double error = kNaN;
  bool feasible = false;
  Index constraints = 0;
  Index x_offset = 0;
  Index responses = 0;
  // Of the file. The columns that a later version adds go last, behind a test of this.
  Index version = kResultsVersion;
};

inline auto row_of(RunExtras& extras, RunRecord& r) {
  return [&](auto cell) {
    cell("run", extras.run);
    cell("problem", r.problem);
    cell("dimension", r.dimension);
    cell("instance", r.instance);
    cell("shifted", r.shifted);
    cell("maximize", r.maximize);
    cell("constraints", extras.constraints);
    cell("optimum", r.optimum);
    cell("algorithm", r.algorithm);
    cell("parameters", r.parameters);
    cell("migration", r.migration);
    cell("islands", r.islands);
    cell("population", r.population);
    cell("interval", r.interval);
    cell("seed", r.seed);
    cell("stopped", r.stopped);
    cell("best", r.best);
    cell("error", extras.error);
    cell("feasible", extras.feasible);
    cell("violation", r.violation);
    cell("evaluations", r.evaluations);
    cell("failed", r.failed);
    cell("generations", r.generations);
    cell("seconds", r.seconds);
    cell("x_offset", extras.x_offset);
    if (extras.version < 2) return;
    cell("schedule", r.schedule);
    cell("parallel", r.parallel);
    cell("rounds", r.rounds);
    cell("calls", r.calls);
    cell("responses", extras.responses);
    cell("standard_error", r.standard_error);
  };
}

inline auto row_of(Index& run, VariableRow& row) {
  return [&](auto cell) {
    cell("run", run);
    cell("name", row.name);
    cell("kind", row.kind);
    cell("lower", row.lower);
    cell("upper", row.upper);
    cell("log", row.log);
    cell("step", row.step);
  };
}

inline auto row_of(Index& run, ResponseRow& row) {
  return [&](auto cell) {
    cell("run", run);
    cell("name", row.name);
    cell("unit", row.unit);
    cell("goal", row.goal);
    cell("at_least", row.at_least);
    cell("at_most", row.at_most);
    cell("equals", row.equals);
    cell("value", row.value);
  };
}

inline auto row_of(Index& run, ChoiceRow& row) {
  return [&](auto cell) {
    cell("run", run);
    cell("variable", row.variable);
    cell("value", row.value);
    cell("word", row.word);
  };
}

inline auto row_of(Index& run, TraceRow& row) {
  return [&](auto cell) {
    cell("run", run);
    cell("island", row.island);
    cell("generation", row.generation);
    cell("evaluations", row.evaluations);
    cell("best", row.best);
    cell("violation", row.violation);
    cell("mean", row.mean);
    cell("diversity", row.diversity);
  };
}

inline auto row_of(Index& run, ImprovementRow& row) {
  return [&](auto cell) {
    cell("run", run);
    cell("evaluations", row.evaluations);
    cell("best", row.best);
    cell("violation", row.violation);
  };
}

inline auto row_of(Index& run, MigrationRow& row) {
  return [&](auto cell) {
    cell("run", run);
    cell("generation", row.generation);
    cell("source", row.source);
    cell("destination", row.destination);
    cell("value", row.value);
    cell("improved", row.improved);
  };
}

inline auto row_of(Index& run, LoggedEvaluation& row) {
  if (row.outputs.empty()) row.outputs.resize(1);
  return [&](auto cell) {
    constexpr std::array<std::string_view, 3> kStatuses = {"ok", "failed", "timed-out"};
    std::string status(kStatuses[static_cast<int>(row.outcome.status)]);
    cell("run", run);
    cell("island", row.island);
    cell("number", row.number);
    cell("value", row.outputs[0]);
    cell("violation", row.violation);
    cell("status", status);
    cell("attempts", row.outcome.attempts);
    cell("exit_code", row.outcome.exit_code);
    cell("seconds", row.outcome.seconds);
    cell("message", row.outcome.message);
    row.outcome.status = static_cast<Outcome::Status>(
        (std::ranges::find(kStatuses, status) - kStatuses.begin()) % kStatuses.size());
  };
}

inline auto row_of(Index& rank, ActivityTimes& times) {
  return [&](auto cell) {
    cell("rank", rank);
    for (std::size_t a = 0; a < times.size(); ++a) cell(kActivityNames[a], times[a]);
  };
}

// A flat column of numbers.
template <class Number>
auto row_of(std::string_view name, Number& value) {
  return [name, &value](auto cell) { cell(name, value); };
}

}  // namespace skerry
