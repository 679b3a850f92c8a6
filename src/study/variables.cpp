#include "study/variables.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numeric>
#include <set>

#include "core/text.hpp"
#include "skerry/core/errors.hpp"

namespace skerry {
namespace {

void read_choices(const VariableOptions& given, Variable& variable) {
  for (const auto& [key, set] : {std::pair("lower", given.lower.has_value()),
                                 {"upper", given.upper.has_value()},
                                 {"integer", given.integer},
                                 {"log", given.log},
                                 {"step", given.step.has_value()}}) {
    if (set) refuse("{}: {} cannot be combined with choices", given.where, key);
  }
  const std::vector<std::string>& texts = given.choices;
  std::set<std::string> seen;
  for (const std::string& text : texts) {
    if (!seen.insert(text).second) refuse("{}: choices has \"{}\" twice", given.where, text);
    if (const auto number = parse_number(text); number && std::isfinite(*number)) {
      variable.choices.push_back(*number);
    }
  }
  if (variable.choices.size() == texts.size()) return;
  variable.labels = texts;
  variable.choices.resize(texts.size());
  std::iota(variable.choices.begin(), variable.choices.end(), 0.0);
}

// The bounds or choices may stay beside the value, so that one line fixes or frees a variable.
void fix(const VariableOptions& given, Variable& variable) {
  const std::string& text = *given.value;
  if (variable.choices.empty() && !parse_number(text)) {
    variable.labels = {text};
    variable.choices = {0.0};
  }
  const double value = parse_value(variable, text).value_or(kNaN);
  if (std::isnan(variable.lower)) variable.lower = std::min(value, variable.upper);
  if (std::isnan(variable.upper)) variable.upper = std::max(value, variable.lower);
  check_value(Space({variable}), 0, value, text, given.where);
  variable.lower = variable.upper = value;
  if (!variable.choices.empty()) variable.choices = {value};
}

Variable read_variable(const VariableOptions& given) {
  Variable variable;
  variable.name = given.name;
  variable.lower = given.lower.value_or(kNaN);
  variable.upper = given.upper.value_or(kNaN);
  variable.integer = given.integer;
  variable.log_scaled = given.log;
  variable.step = given.step.value_or(0.0);
  variable.ordered = given.ordered;
  if (given.ordered && given.choices.empty()) refuse("{}: ordered needs choices", given.where);
  if (!given.choices.empty()) read_choices(given, variable);
  if (given.value) fix(given, variable);
  return variable;
}

// A variable's own bound comes first, then the option's, then the problem's.
void set_bounds(const ProblemOptions& options, double Variable::*bound,
                const std::vector<Variable>& usual, std::vector<Variable>& variables) {
  const bool lower = bound == &Variable::lower;
  const std::vector<double>& values = lower ? options.lower : options.upper;
  const char* name = lower ? "lower" : "upper";
  if (values.size() > 1 && values.size() != variables.size()) {
    refuse("{} has {} values, but the dimension is {}; give one value, or one for each variable",
           option_origin(name), values.size(), variables.size());
  }
  std::size_t unset = 0;
  for (std::size_t i = 0; i < variables.size(); ++i) {
    Variable& variable = variables[i];
    if (!std::isnan(variable.*bound) || !variable.choices.empty()) continue;
    ++unset;
    variable.*bound = values.empty() ? usual[i].*bound : values[i % values.size()];
    if (!std::isnan(variable.*bound)) continue;
    if (variable.name.empty()) {
      refuse("{} is missing; your own problem needs {} and {}", option_name(name),
             option_name("lower"), option_name("upper"));
    }
    refuse("{}: variable \"{}\" needs lower and upper, or choices, or a value",
           options.variables[i].where, variable.name);
  }
  if (unset < values.size()) {
    refuse("{} conflicts with the [[variable]] tables, which have their own bounds",
           option_origin(name));
  }
}

void set_integers(const ProblemOptions& options, std::vector<Variable>& variables) {
  for (const std::string& given : options.integer) {
    const auto named = [&] { return std::ranges::find(variables, given, &Variable::name); };
    const Index number =
        parse_integer(given) ? *parse_integer(given) : named() - variables.begin() + 1;
    if (given.empty() || number < 1 || number > std::ssize(variables)) {
      refuse("{} is \"{}\"; give a variable's name, or its number from 1 to {}",
             option_origin("integer"), given, variables.size());
    }
    Variable& variable = variables[number - 1];
    if (!variable.choices.empty()) {
      refuse("{}: \"{}\" has choices", option_origin("integer"), variable.name);
    }
    variable.integer = true;
  }
}

}  // namespace

std::optional<Index> implied_dimension(const ProblemOptions& options) {
  if (!options.variables.empty()) return std::ssize(options.variables);
  const Index bounds = std::max(std::ssize(options.lower), std::ssize(options.upper));
  return bounds > 1 ? std::optional(bounds) : std::nullopt;
}

std::vector<Variable> declared_variables(const ProblemOptions& options) {
  std::vector<Variable> variables;
  std::set<std::string> names;
  for (const VariableOptions& given : options.variables) {
    variables.push_back(read_variable(given));
    if (!names.insert(given.name).second) {
      refuse("{}: two variables are called \"{}\"", given.where, given.name);
    }
  }
  return variables;
}

void check_variable_names(const ProblemOptions& options) {
  for (const VariableOptions& given : options.variables) {
    const std::string& name = given.name;
    if (name.empty()) refuse("{}: this variable needs a name", given.where);
    if (name.find_first_of("{}:,\"\t\r\n") != std::string::npos || trim(name) != name ||
        parse_number(name)) {
      refuse(
          "{}: name is \"{}\"; it must not be a number, end in a space, or hold any of {{ }} : , "
          "\"",
          given.where, name);
    }
  }
}

Space read_space(const ProblemOptions& options, const std::vector<Variable>& usual) {
  std::vector<Variable> variables = declared_variables(options);
  if (variables.empty()) {
    variables = usual;
    for (Variable& variable : variables) variable.lower = variable.upper = kNaN;
  } else if (variables.size() != usual.size()) {
    refuse("{} is {}, but there are {} [[variable]] tables", option_origin("dimension"),
           usual.size(), variables.size());
  }
  set_bounds(options, &Variable::lower, usual, variables);
  set_bounds(options, &Variable::upper, usual, variables);
  set_integers(options, variables);
  return Space(std::move(variables));
}

std::optional<double> parse_value(const Variable& variable, std::string_view text) {
  if (variable.labels.empty()) return parse_number(text);
  const auto found = std::ranges::find(variable.labels, text);
  if (found == variable.labels.end()) return std::nullopt;
  return static_cast<double>(found - variable.labels.begin());
}

std::optional<std::string> word_for(const Variable& variable, double value) {
  if (!(value >= 0 && value < static_cast<double>(variable.labels.size()))) return std::nullopt;
  return variable.labels[static_cast<Index>(value)];
}

void check_value(const Space& space, Index variable, double value, std::string_view given,
                 const std::string& where) {
  if (space.allows(variable, value)) return;
  const Variable& v = space.variables()[variable];
  std::vector<std::string> choices;
  for (const double choice : v.choices) {
    choices.push_back(word_for(v, choice).value_or(fmt::format("{}", choice)));
  }
  const std::string allowed =
      !choices.empty() ? "one of " + join(choices, ", ")
      : v.lower == v.upper
          ? fmt::format("{}", v.lower)
          : fmt::format("a {}number from {} to {}", v.integer ? "whole " : "", v.lower, v.upper);
  const std::string steps =
      v.step > 0.0 && v.lower < v.upper ? fmt::format(", in steps of {}", v.step) : "";
  refuse("{}: {} is {}; it must be {}{}", where, space.describe(variable),
         given.empty() ? "missing" : given, allowed, steps);
}

}  // namespace skerry
