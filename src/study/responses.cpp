#include "study/responses.hpp"

#include <algorithm>
#include <filesystem>
#include <set>

#include "core/text.hpp"
#include "skerry/core/errors.hpp"

namespace skerry {
namespace {

constexpr std::size_t kMostResponses = 10'000;

void check_limits(const ResponseOptions& given) {
  if (given.equals && (given.at_least || given.at_most)) {
    refuse("{}: equals cannot go with at_least or at_most", given.where);
  }
  if (given.at_least && given.at_most && *given.at_least >= *given.at_most) {
    refuse("{}: at_least, {}, is not below at_most, {}{}", given.where, *given.at_least,
           *given.at_most, given.at_least == given.at_most ? "; write equals" : "");
  }
  if (given.scale == 0.0) refuse("{}: scale cannot be 0", given.where);
}

ResponseSource read_response(const ResponseOptions& given, bool is_command) {
  const std::string& name = given.name;
  if (trim(name).empty()) refuse("{}: this response needs a name", given.where);
  if (name.find_first_of("\t\r\n") != std::string::npos || trim(name) != name) {
    refuse("{}: name is \"{}\"; it must not hold a tab or a line end, or end in a space",
           given.where, name);
  }
  std::string goal = given.goal;
  if (goal.ends_with("imise")) goal[goal.size() - 2] = 'z';
  if (!goal.empty() && goal != "minimize" && goal != "maximize") {
    refuse("{}: goal is \"{}\"; it must be minimize or maximize", given.where, given.goal);
  }
  check_limits(given);
  if (given.after && trim(*given.after).empty()) refuse("{}: after is empty", given.where);
  if ((given.after || !given.file.empty()) && !is_command) {
    refuse("{}: after and file are for command: problems; others answer their responses in order",
           given.where);
  }
  const std::filesystem::path file = std::filesystem::path(given.file).lexically_normal();
  if (!file.empty() && (file.is_absolute() || *file.begin() == "..")) {
    refuse("{}: file must lie in the evaluation's own folder, or it could be another point's",
           given.where);
  }
  return {{name, given.unit, goal, given.at_least.value_or(kNaN), given.at_most.value_or(kNaN),
           given.equals.value_or(kNaN)},
          given.after.value_or(""),
          given.file,
          given.scale.value_or(1.0)};
}

}  // namespace

std::vector<ResponseSource> read_responses(const ProblemOptions& options,
                                           const std::string& problem) {
  if (options.responses.empty()) return {};
  if (options.responses.size() > kMostResponses) {
    refuse("there may be {} responses, not {}", kMostResponses, options.responses.size());
  }
  for (const auto& [key, given] : {std::pair("constraints", options.constraints.has_value()),
                                   {"equalities", options.equalities.has_value()},
                                   {"maximize", options.maximize}}) {
    if (!given) continue;
    refuse("{} cannot go with responses, which have their own goal and limits", option_origin(key));
  }
  std::set<std::string> names;
  for (const VariableOptions& variable : options.variables) names.insert(variable.name);
  std::vector<ResponseSource> responses;
  std::string goal;
  for (const ResponseOptions& given : options.responses) {
    responses.push_back(read_response(given, problem.starts_with("command:")));
    if (!names.insert(given.name).second) {
      refuse("{}: a variable or another response is called \"{}\" too", given.where, given.name);
    }
    if (given.goal.empty()) continue;
    if (!goal.empty()) {
      refuse("{}: {} has a goal, and so has {}; give one of them a limit instead", given.where,
             given.name, goal);
    }
    goal = given.name;
  }
  return responses;
}

}  // namespace skerry
