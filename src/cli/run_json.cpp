#include "json.hpp"
#include "run_report.hpp"

namespace skerry {
namespace {

Json to_json(const RunRecord& run) {
  Json json = {{"problem", run.problem},
               {"dimension", run.dimension},
               {"instance", run.instance},
               {"algorithm", run.algorithm},
               {"seed", run.seed},
               {"best", run.best},
               {"error", run.error()},
               {"x", run.x.empty() ? Json() : Json(run.x)},
               {"feasible", run.feasible()},
               {"evaluations", run.evaluations},
               {"failed", run.failed},
               {"seconds", run.seconds},
               {"stopped", run.stopped},
               {"islands", run.islands},
               {"generations", run.generations}};
  if (!run.constraints.empty()) {
    json["violation"] = run.violation;
    json["constraints"] = run.constraints;
  }
  return json;
}

}  // namespace

void print_runs_as_json(Terminal& terminal, const RunSource& runs) {
  terminal.print("{\"runs\":[");
  const char* separator = "\n";
  runs([&](const RunRecord& run) {
    terminal.print(separator + to_text(to_json(run)));
    separator = ",\n";
  });
  terminal.print("\n]}\n");
}

}  // namespace skerry
