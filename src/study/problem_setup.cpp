#include "skerry/study/problem_setup.hpp"

#include <algorithm>

#include "skerry/core/errors.hpp"
#include "skerry/core/text.hpp"
#include "skerry/problems/bbob.hpp"
#include "skerry/problems/classic.hpp"
#include "skerry/store/results.hpp"

namespace skerry {
namespace {

using enum Option::Type;
using enum Option::Count;

constexpr Index kBbobFunctions = 24;
constexpr Index kDefaultDimension = 10;

// Spells out bbob (all of them) and bbob:F-G.
void add_bbob(const std::string& name, const std::string& where, std::vector<std::string>& names) {
  const auto ends = split(name == "bbob" ? "1-24" : name.substr(5), '-');
  const Index first = parse_integer(ends.front()).value_or(0);
  const Index last = parse_integer(ends.back()).value_or(0);
  if (ends.size() > 2 || first < 1 || last < first || last > kBbobFunctions) {
    refuse("{}: there is no {}; the functions are bbob:1 to bbob:{}", where, name, kBbobFunctions);
  }
  for (Index f = first; f <= last; ++f) names.push_back(fmt::format("bbob:{}", f));
}

std::vector<std::string> problem_names(const Settings& settings) {
  if (!settings.has("problem")) refuse("--problem is missing; `skerry list` names the problems");
  std::vector<std::string> names;
  for (const std::string& given : settings.texts("problem")) {
    for (const std::string& name : split(given, ',')) {
      if (name == "bbob" || name.starts_with("bbob:")) {
        add_bbob(name, settings.where("problem"), names);
      } else {
        names.push_back(name);
      }
    }
  }
  return names;
}

Problem built_in_problem(const Settings& settings, const ProblemChoice& choice) {
  if (choice.name.starts_with("bbob:")) {
    return bbob_problem(*parse_integer(choice.name.substr(5)), choice.dimension, choice.instance);
  }
  const auto& functions = classic_functions();
  const auto found = std::ranges::find(functions, choice.name, &ClassicFunction::name);
  if (found == functions.end()) {
    std::vector<std::string> known;
    for (const auto& [name, summary] : problem_catalogue()) known.push_back(name);
    refuse("{}: no problem is called \"{}\"; {}", settings.where("problem"), choice.name,
           suggest(choice.name, known));
  }
  return classic_problem(*found, choice.dimension, choice.instance, settings.flag("shift"));
}

void set_bounds(const Settings& settings, const std::string& name, double Variable::*bound,
                std::vector<Variable>& variables) {
  const std::vector<double> values = settings.numbers(name);
  if (values.size() > 1 && values.size() != variables.size()) {
    refuse("{} has {} values, but the dimension is {}; give one value, or one for each variable",
           settings.where(name), values.size(), variables.size());
  }
  for (std::size_t i = 0; i < variables.size() && !values.empty(); ++i) {
    variables[i].*bound = values[i % values.size()];
  }
}

void set_integers(const Settings& settings, std::vector<Variable>& variables) {
  for (const std::string& given : settings.texts("integer")) {
    const Index number = parse_integer(given).value_or(0);
    if (number < 1 || number > std::ssize(variables)) {
      refuse("{} is \"{}\"; the variables are counted from 1 to {}", settings.where("integer"),
             given, variables.size());
    }
    variables[number - 1].integer = true;
  }
}

// A built-in function's optimum is known only while the user's variables can reach it and no
// better.
bool keeps_optimum(const Problem& problem, const Space& space) {
  for (Index i = 0; i < space.dimension(); ++i) {
    const Variable& usual = problem.space.variables()[i];
    const Variable& given = space.variables()[i];
    const bool wider = given.lower < usual.lower || given.upper > usual.upper;
    if (!space.allows(i, problem.minimizer[i]) || (wider && problem.name == "schwefel226"))
      return false;
  }
  return true;
}

}  // namespace

Options problem_options() {
  return {
      {"problem", kText, kRepeated, "P[,P...]",
       "a built-in function, such as rastrigin, bbob:8 or bbob:1-24"},
      {"dimension", kInteger, kList, "D[,D...]", "the number of variables",
       closed(1, kMaxDimension)},
      {"instance", kInteger, kList, "I[,I...]",
       "which optimum of a shifted or BBOB function, such as 1-15", closed(1, 200'000)},
      {"shift", kFlag, kOne, "", "move a classic function's optimum away from the centre"},
      {"lower", kNumber, kList, "V[,V...]", "lower bounds: one value, or one for each variable"},
      {"upper", kNumber, kList, "V[,V...]", "upper bounds"},
      {"integer", kText, kList, "I[,I...]", "variables, counted from 1, that take whole values"},
      {"constraints", kInteger, kOne, "M",
       "the objective returns M more values, feasible where <= 0", closed(0, 100'000)},
      {"maximize", kFlag, kOne, "", "seek the largest value"},
  };
}

std::vector<ProblemChoice> choose_problems(Settings& settings) {
  const std::vector<std::string> names = problem_names(settings);
  const Index bounds =
      std::max(std::ssize(settings.texts("lower")), std::ssize(settings.texts("upper")));
  settings.fill("dimension", std::to_string(bounds > 1 ? bounds : kDefaultDimension));
  settings.fill("instance", "1");
  const std::vector<Index> dimensions = settings.integers("dimension");
  const std::vector<Index> instances = settings.integers("instance");
  if (names.size() * dimensions.size() > kMaxRuns / instances.size()) {
    refuse("the study has more than {} runs", kMaxRuns);
  }

  std::vector<ProblemChoice> choices;
  for (const std::string& name : names) {
    for (const Index dimension : dimensions) {
      for (const Index instance : instances) choices.push_back({name, dimension, instance});
    }
  }
  return choices;
}

std::shared_ptr<const Problem> make_problem(const Settings& settings, const ProblemChoice& choice) {
  Problem problem = built_in_problem(settings, choice);
  if (settings.integer("constraints").value_or(0) > 0) {
    refuse("{}: {} has no constraints", settings.where("constraints"), choice.name);
  }
  problem.maximize = settings.flag("maximize");

  std::vector<Variable> variables = problem.space.variables();
  set_bounds(settings, "lower", &Variable::lower, variables);
  set_bounds(settings, "upper", &Variable::upper, variables);
  set_integers(settings, variables);
  Space space(std::move(variables));
  if (problem.maximize || !keeps_optimum(problem, space)) problem.optimum.reset();
  problem.space = std::move(space);
  return std::make_shared<Problem>(std::move(problem));
}

std::vector<std::pair<std::string, std::string>> problem_catalogue() {
  std::vector<std::pair<std::string, std::string>> catalogue;
  for (const ClassicFunction& function : classic_functions()) {
    catalogue.emplace_back(function.name,
                           fmt::format("{}; box +-{}", function.summary, function.half_width));
  }
  catalogue.emplace_back("bbob:F", "function F, from 1 to 24, of the BBOB suite; box +-5");
  return catalogue;
}

}  // namespace skerry
