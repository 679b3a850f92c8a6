#include "cli/json.hpp"
#include "cli/run_report.hpp"
#include "cli/set_point_report.hpp"
#include "study/variables.hpp"

namespace skerry {
namespace {

Json by_name(const std::vector<Variable>& named, const std::vector<double>& x) {
  Json::object_t values;
  for (std::size_t i = 0; i < x.size(); ++i) {
    const auto word = word_for(named[i], x[i]);
    const bool whole = named[i].integer && std::abs(x[i]) < 0x1p63;
    const Json number = whole ? Json(static_cast<Index>(x[i])) : Json(x[i]);
    values.emplace_back(named[i].name, word ? Json(*word) : number);
  }
  return values;
}

Json if_known(Index count) { return count == RunRecord::kUnknown ? Json() : Json(count); }

Json to_json(const RunRecord& run, const std::vector<Variable>& named) {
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
               {"generations", run.generations},
               {"schedule", run.schedule},
               {"parallel", if_known(run.parallel)},
               {"rounds", if_known(run.rounds)},
               {"calls", if_known(run.calls)}};
  if (!std::isnan(run.standard_error)) json["standard_error"] = run.standard_error;
  if (!run.constraints.empty()) {
    json["violation"] = run.violation;
    json["constraints"] = run.constraints;
  }
  if (!named.empty() && named.size() == run.x.size()) json["variables"] = by_name(named, run.x);
  for (const ResponseRow& response : run.responses) {
    json["responses"][response.name] = response.value;
  }
  return json;
}

}  // namespace

void print_runs_as_json(Terminal& terminal, const RunSource& runs, const StudyOptions& study) {
  const std::vector<Variable> named = declared_variables(study.problem);
  terminal.print("{\"runs\":[");
  const char* separator = "\n";
  runs([&](const StoredRun& stored) {
    const RunRecord& run = stored.record;
    Json json = to_json(run, named);
    add_set_points(study.problem, run, json);
    terminal.print(separator + to_text(json));
    separator = ",\n";
  });
  terminal.print("\n]}\n");
}

void print_unfinished_fit_as_json(Terminal& terminal, const Journal& journal) {
  terminal.print(to_text({{"stopped", RunRecord::kUnfinished},
                          {"tasks", journal.study().runs},
                          {"finished_tasks", journal.finished_runs()}}) +
                 '\n');
}

}  // namespace skerry
