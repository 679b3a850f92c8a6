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

using enum Option::Type;
using enum Option::Count;

// A name must work in a template, after --integer and as a column's title.
std::string read_name(const Settings& table) {
  std::string name = table.text("name").value_or("");
  if (name.empty()) refuse("{}: this variable needs a name", table.where());
  if (name.find_first_of("{}:,\"\t\r\n") != std::string::npos || trim(name) != name ||
      parse_number(name)) {
    refuse("{} is \"{}\"; it must not be a number, end in a space, or hold any of {{ }} : , \"",
           table.where("name"), name);
  }
  return name;
}

void read_choices(const Settings& table, Variable& variable) {
  for (const char* key : {"lower", "upper", "integer", "log"}) {
    if (table.has(key)) refuse("{} cannot be combined with choices", table.where(key));
  }
  const std::vector<std::string> texts = table.texts("choices");
  std::set<std::string> seen;
  for (const std::string& text : texts) {
    if (!seen.insert(text).second) refuse("{} has \"{}\" twice", table.where("choices"), text);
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
void fix(const Settings& table, Variable& variable) {
  const std::string text = *table.text("value");
  if (variable.choices.empty() && !parse_number(text)) {
    variable.labels = {text};
    variable.choices = {0.0};
  }
  const double value = parse_value(variable, text).value_or(kNaN);
  if (std::isnan(variable.lower)) variable.lower = std::min(value, variable.upper);
  if (std::isnan(variable.upper)) variable.upper = std::max(value, variable.lower);
  check_value(Space({variable}), 0, value, text, table.where("value"));
  variable.lower = variable.upper = value;
  if (!variable.choices.empty()) variable.choices = {value};
}

Variable read_variable(const Settings& table) {
  Variable variable;
  variable.name = read_name(table);
  variable.lower = table.number("lower").value_or(kNaN);
  variable.upper = table.number("upper").value_or(kNaN);
  variable.integer = table.flag("integer");
  variable.log_scaled = table.flag("log");
  if (table.has("choices")) read_choices(table, variable);
  if (table.has("value")) fix(table, variable);
  return variable;
}

// A variable's own bound comes first, then the option's, then the problem's.
void set_bounds(const Settings& settings, const std::string& name, double Variable::*bound,
                const std::vector<Variable>& usual, std::vector<Variable>& variables) {
  const std::vector<double> values = settings.numbers(name);
  if (values.size() > 1 && values.size() != variables.size()) {
    refuse("{} has {} values, but the dimension is {}; give one value, or one for each variable",
           settings.where(name), values.size(), variables.size());
  }
  std::size_t unset = 0;
  for (std::size_t i = 0; i < variables.size(); ++i) {
    Variable& variable = variables[i];
    if (!std::isnan(variable.*bound) || !variable.choices.empty()) continue;
    ++unset;
    variable.*bound = values.empty() ? usual[i].*bound : values[i % values.size()];
    if (!std::isnan(variable.*bound)) continue;
    if (variable.name.empty()) {
      refuse("--{} is missing; your own problem needs --lower and --upper", name);
    }
    refuse("{}: variable \"{}\" needs lower and upper, or choices, or a value",
           settings.tables("variable")[i].where(), variable.name);
  }
  if (unset < values.size()) {
    refuse("{} conflicts with the [[variable]] tables, which have their own bounds",
           settings.where(name));
  }
}

void set_integers(const Settings& settings, std::vector<Variable>& variables) {
  for (const std::string& given : settings.texts("integer")) {
    const auto named = [&] { return std::ranges::find(variables, given, &Variable::name); };
    const Index number =
        parse_integer(given) ? *parse_integer(given) : named() - variables.begin() + 1;
    if (given.empty() || number < 1 || number > std::ssize(variables)) {
      refuse("{} is \"{}\"; give a variable's name, or its number from 1 to {}",
             settings.where("integer"), given, variables.size());
    }
    Variable& variable = variables[number - 1];
    if (!variable.choices.empty()) {
      refuse("{}: \"{}\" has choices", settings.where("integer"), variable.name);
    }
    variable.integer = true;
  }
}

}  // namespace

Options variable_options() {
  Option tables{"variable", kTables, kList, "", "the variables, by name"};
  tables.children = {
      {"name", kText, kOne, "", "for templates, starting points and the summary"},
      {"lower", kNumber, kOne, "", "its least value"},
      {"upper", kNumber, kOne, "", "its greatest value"},
      {"integer", kFlag, kOne, "", "it takes whole values"},
      {"log", kFlag, kOne, "", "search its logarithm"},
      {"choices", kText, kList, "", "the numbers or words that it may be"},
      {"value", kText, kOne, "", "fix it at this value"},
  };
  return {
      {"lower", kNumber, kList, "V[,V...]", "lower bounds: one value, or one for each variable"},
      {"upper", kNumber, kList, "V[,V...]", "upper bounds"},
      {"integer", kText, kList, "I[,I...]",
       "variables, named or counted from 1, that take whole values"},
      tables,
  };
}

std::optional<Index> implied_dimension(const Settings& settings) {
  if (settings.has("variable")) return std::ssize(settings.tables("variable"));
  const Index bounds =
      std::max(std::ssize(settings.texts("lower")), std::ssize(settings.texts("upper")));
  return bounds > 1 ? std::optional(bounds) : std::nullopt;
}

std::vector<Variable> declared_variables(const Settings& settings) {
  std::vector<Variable> variables;
  std::set<std::string> names;
  for (const Settings& table : settings.tables("variable")) {
    const std::string& name = variables.emplace_back(read_variable(table)).name;
    if (!names.insert(name).second) {
      refuse("{}: two variables are called \"{}\"", table.where(), name);
    }
  }
  return variables;
}

Space read_space(const Settings& settings, const std::vector<Variable>& usual) {
  std::vector<Variable> variables = declared_variables(settings);
  if (variables.empty()) {
    variables = usual;
    for (Variable& variable : variables) variable.lower = variable.upper = kNaN;
  } else if (variables.size() != usual.size()) {
    refuse("{} is {}, but there are {} [[variable]] tables", settings.where("dimension"),
           usual.size(), variables.size());
  }
  set_bounds(settings, "lower", &Variable::lower, usual, variables);
  set_bounds(settings, "upper", &Variable::upper, usual, variables);
  set_integers(settings, variables);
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
  refuse("{}: {} is {}; it must be {}", where, space.describe(variable),
         given.empty() ? "missing" : given, allowed);
}

}  // namespace skerry
