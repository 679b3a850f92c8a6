#include "fit/evaluation_table.hpp"

#include <cmath>

#include "skerry/core/errors.hpp"
#include "store/results.hpp"
#include "study/point_files.hpp"

namespace skerry {
namespace {

// The runs of a study are joined.
StoredRun all_runs(const std::string& path) {
  ResultsReader results(path);
  std::optional<StoredRun> all = results.next();
  while (auto next = results.next()) {
    const auto problem = [](const RunRecord& r) {
      return std::tie(r.problem, r.dimension, r.instance);
    };
    if (problem(next->record) != problem(all->record)) {
      refuse("{} holds several problems, and a model is of one", path);
    }
    std::ranges::move(next->evaluations, std::back_inserter(all->evaluations));
  }
  if (all) {
    std::erase_if(all->evaluations, [](const auto& row) { return std::isnan(row.violation); });
  }
  if (!all || all->evaluations.empty()) {
    refuse("{} has no log of evaluations that worked; a design such as sobol keeps one", path);
  }
  if (all->record.variables.empty()) name_variables(results.study().toml, path, all->record);
  return std::move(*all);
}

}  // namespace

EvaluationTable read_evaluation_table(const std::string& path) {
  const StoredRun stored = all_runs(path);
  const RunRecord& run = stored.record;
  const std::vector<LoggedEvaluation>& log = stored.evaluations;
  EvaluationTable read{Table(path), {}, run.responses.empty() ? "objective" : ""};
  const auto column = [&log](auto cell) {
    std::vector<decltype(cell(log[0]))> cells;
    std::ranges::transform(log, std::back_inserter(cells), cell);
    return cells;
  };

  for (Index i = 0; i < run.dimension; ++i) {
    if (run.word_for(i, log[0].x[i])) {
      read.table.add_words(run.variable_name(i), column([&](const auto& row) {
                             return run.word_for(i, row.x[i]).value();
                           }));
    } else {
      read.table.add_numbers(run.variable_name(i),
                             column([i](const auto& row) { return row.x[i]; }));
    }
  }
  const auto add_output = [&](const std::string& name, Index output) {
    read.table.add_numbers(name, column([output](const auto& row) { return row.outputs[output]; }));
    read.results.push_back(name);
  };
  const Index constraints = std::ssize(run.constraints);
  for (Index c = 0; c <= constraints && run.responses.empty(); ++c) {
    add_output(c == 0 ? "objective" : fmt::format("constraint {}", c), c);
  }
  for (Index r = 0; r < std::ssize(run.responses); ++r) {
    add_output(run.responses[r].name, 1 + constraints + r);
    if (!run.responses[r].goal.empty()) read.goal = run.responses[r].name;
  }
  return read;
}

}  // namespace skerry
