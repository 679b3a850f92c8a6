#include "skerry/islands/record.hpp"

#include <algorithm>
#include <cmath>

#include "skerry/core/archive.hpp"
#include "skerry/core/space.hpp"

namespace skerry {

void VariableRow::fields(Archive& archive) {
  archive("name", name);
  archive("kind", kind);
  archive("lower", lower);
  archive("upper", upper);
  archive("log", log);
  archive("step", step);
}

void ResponseRow::fields(Archive& archive) {
  archive("name", name);
  archive("unit", unit);
  archive("goal", goal);
  archive("at_least", at_least);
  archive("at_most", at_most);
  archive("equals", equals);
  archive("value", value);
}

void ChoiceRow::fields(Archive& archive) {
  archive("variable", variable);
  archive("value", value);
  archive("word", word);
}

void RunRecord::set_variables(const Space& space) {
  for (const Variable& v : space.variables()) {
    for (const double value : v.choices) {
      const std::string word = v.labels.empty() ? "" : v.labels[static_cast<Index>(value)];
      choices.push_back({std::ssize(variables), value, word});
    }
    const char* kind = !v.choices.empty() ? "choice" : v.integer ? "integer" : "continuous";
    variables.push_back({v.name, kind, v.lower, v.upper, v.log_scaled, v.step});
  }
  const bool alike = std::ranges::adjacent_find(variables, std::not_equal_to()) == variables.end();
  if (alike && choices.empty() && variables.size() > 1) variables = {variables[0]};
}

std::string RunRecord::variable_name(Index variable) const {
  const bool named = variable < std::ssize(variables) && !variables[variable].name.empty();
  return named ? variables[variable].name : 'x' + std::to_string(variable + 1);
}

std::optional<std::string> RunRecord::word_for(Index variable, double value) const {
  auto row = std::ranges::lower_bound(choices, variable, {}, &ChoiceRow::variable);
  for (; row != choices.end() && row->variable == variable && !row->word.empty(); ++row) {
    if (row->value == value) return row->word;
  }
  return std::nullopt;
}

std::vector<double> RunRecord::outputs() const {
  std::vector<double> row{best};
  row.insert(row.end(), constraints.begin(), constraints.end());
  for (const ResponseRow& response : responses) row.push_back(response.value);
  return row;
}

void RunRecord::set_responses(std::span<const double> values) {
  for (std::size_t r = 0; r < values.size(); ++r) responses[r].value = values[r];
}

double RunRecord::error() const { return feasible() ? std::abs(best - optimum) : kNaN; }

void RunRecord::fields(Archive& archive) {
  archive("problem", problem);
  archive("dimension", dimension);
  archive("instance", instance);
  archive("shifted", shifted);
  archive("maximize", maximize);
  archive("optimum", optimum);
  archive("algorithm", algorithm);
  archive("parameters", parameters);
  archive("migration", migration);
  archive("islands", islands);
  archive("population", population);
  archive("interval", interval);
  archive("seed", seed);
  archive("stopped", stopped);
  archive("best", best);
  archive("violation", violation);
  archive("x", x);
  archive("constraints", constraints);
  archive("evaluations", evaluations);
  archive("failed", failed);
  archive("generations", generations);
  archive("seconds", seconds);
  archive("trace", trace);
  archive("improvements", improvements);
  archive("migrations", migrations);
  archive.optional("variables", variables);
  archive.optional("choices", choices);
  archive.optional("schedule", schedule);
  archive.optional("parallel", parallel);
  archive.optional("rounds", rounds);
  archive.optional("calls", calls);
  archive.optional("standard_error", standard_error);
  archive.optional("responses", responses);
}

}  // namespace skerry
