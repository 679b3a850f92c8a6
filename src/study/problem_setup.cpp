#include "study/problem_setup.hpp"

#include <algorithm>

#include "core/text.hpp"
#include "problems/bbob.hpp"
#include "problems/classic.hpp"
#include "problems/rules.hpp"
#include "skerry/core/errors.hpp"
#include "store/results.hpp"
#include "study/known.hpp"
#include "study/model_problem.hpp"
#include "study/own_problems.hpp"
#include "study/starts.hpp"
#include "study/variables.hpp"

namespace skerry {
namespace {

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

bool starts_a_problem(const std::string& piece) {
  const auto prefix = [](const std::string& name) { return name.substr(0, name.find(':')); };
  return std::ranges::any_of(
      problem_catalogue(), [&](const auto& entry) { return prefix(entry.first) == prefix(piece); });
}

// A comma in a command is part of it, unless another problem follows and the flag came only once.
std::vector<std::string> split_problems(std::string_view given, bool repeated) {
  std::vector<std::string> names;
  std::size_t start = 0;
  for (std::size_t comma = given.find(','); comma != given.npos;
       comma = given.find(',', comma + 1)) {
    const std::string_view name = trim(given.substr(start, comma - start));
    const std::string next(trim(given.substr(comma + 1, given.find(',', comma + 1) - comma - 1)));
    if (is_own_problem(name) && (repeated || !starts_a_problem(next))) continue;
    names.emplace_back(name);
    start = comma + 1;
  }
  names.emplace_back(trim(given.substr(start)));
  return names;
}

std::vector<std::string> problem_names(const ProblemOptions& options) {
  if (options.names.empty() && options.own.empty()) {
    refuse("{} is missing; `skerry list` names the problems", option_name("problem"));
  }
  std::vector<std::string> names;
  for (const std::string& given : options.names) {
    bool in_bbob = false;  // as in bbob:1,6,10-12
    for (std::string name : split_problems(given, options.names.size() > 1)) {
      if (in_bbob && parse_integer(split(name, '-')[0])) name.insert(0, "bbob:");
      in_bbob = name.starts_with("bbob:");
      if (name == "bbob" || in_bbob) {
        add_bbob(name, option_origin("problem"), names);
      } else {
        names.push_back(name);
      }
    }
  }
  return names;
}

std::string suggest_problem(const std::string& name) {
  for (const auto& [ending, form] :
       {std::pair(".py", "python"), {".so", "plugin"}, {".sh", "command"}, {".h5", "model"}}) {
    if (name.ends_with(ending) && name.find(':') == name.npos) {
      return fmt::format("did you mean {}:{}?", form, name);
    }
  }
  if (name.ends_with(".toml")) return "a study file goes without a flag: skerry run " + name;
  std::vector<std::string> known;
  for (const auto& entry : problem_catalogue()) known.push_back(entry.first);
  return suggest(name, known);
}

Problem usual_problem(const ProblemOptions& options, const ProblemChoice& choice) {
  if (choice.name.starts_with("bbob:")) {
    return bbob_problem(*parse_integer(choice.name.substr(5)), choice.dimension, choice.instance);
  }
  const auto& functions = classic_functions();
  const auto found = std::ranges::find(functions, choice.name, &ClassicFunction::name);
  if (found == functions.end()) {
    refuse("{}: no problem is called \"{}\"; {}", option_origin("problem"), choice.name,
           suggest_problem(choice.name));
  }
  return classic_problem(*found, choice.dimension, choice.instance, options.shift);
}

// A built-in function's optimum is known only while the user's variables can reach it and no
// better.
bool keeps_optimum(const Problem& problem, const Space& space) {
  for (Index i = 0; i < space.dimension(); ++i) {
    const Variable& usual = problem.space.variables()[i];
    const Variable& given = space.variables()[i];
    const bool wider = given.lower < usual.lower || given.upper > usual.upper;
    if (!space.allows(i, problem.minimizer[i]) || (wider && problem.name == "schwefel226")) {
      return false;
    }
  }
  return true;
}

Problem built_in_problem(const ProblemOptions& options, const ProblemChoice& choice) {
  Problem problem = usual_problem(options, choice);
  if (options.constraints > 0 || options.equalities > 0) {
    refuse("{}: {} has no constraints",
           option_origin(options.constraints > 0 ? "constraints" : "equalities"), choice.name);
  }
  problem.maximize = options.maximize;
  Space space = read_space(options, problem.space.variables());
  if (problem.maximize || !keeps_optimum(problem, space)) problem.optimum.reset();
  problem.space = std::move(space);
  return problem;
}

void add_rules(const ProblemOptions& options, Problem& problem) {
  std::vector<std::string> formulas = options.require;
  std::erase_if(formulas, is_model_requirement);
  if (formulas.empty()) return;
  problem.rules = make_rules(problem.space, formulas);
  if (!problem.optimum || problem.minimizer.empty()) return;
  Point best(problem.space.box().dimension());
  problem.space.encode(*Point(problem.minimizer), *best);
  if (!problem.rules->hold_at(*best)) problem.optimum.reset();
}

void fill_dimension(ProblemOptions& options, const std::vector<std::string>& names) {
  if (!options.dimension.empty()) return;
  const std::optional<Index> implied = implied_dimension(options);
  if (!implied && std::ranges::any_of(names, is_own_problem)) {
    refuse(
        "the variables are missing: give {}, {} and {}, or a list of bounds "
        "in each of the last two, or [[variable]] tables in a study file",
        option_name("dimension"), option_name("lower"), option_name("upper"));
  }
  options.dimension = {implied.value_or(kDefaultDimension)};
}

}  // namespace

std::vector<ProblemChoice> choose_problems(ProblemOptions& options) {
  const std::vector<std::string> names = problem_names(options);
  refuse_unused_options(options, names);
  if (std::ranges::none_of(names, is_model_problem)) check_variable_names(options);
  declare_model_variables(options, names);
  fill_dimension(options, names);
  if (options.instance.empty()) options.instance = {1};
  const std::vector<Index>& dimensions = options.dimension;
  const std::vector<Index>& instances = options.instance;
  if (names.size() * dimensions.size() > kMaxRuns / instances.size()) {
    refuse("the study has more than {} runs", kMaxRuns);
  }

  const auto starts = std::make_shared<const Starts>(options);
  std::vector<ProblemChoice> choices;
  for (const std::string& name : names) {
    for (const Index dimension : dimensions) {
      for (const Index instance : instances) choices.push_back({name, dimension, instance, starts});
    }
  }
  for (const Problem& own : options.own) {
    if (own.space.dimension() == 0 || !own.open) refuse("a problem needs a space and an objective");
    choices.push_back({own.name, own.space.dimension(), own.instance,
                       options.start.empty() ? nullptr : starts, &own});
  }
  return choices;
}

std::shared_ptr<Problem> make_problem(const ProblemOptions& options, const ProblemChoice& choice) {
  Problem problem = choice.own != nullptr           ? *choice.own
                    : is_own_problem(choice.name)   ? own_problem(options, choice)
                    : is_model_problem(choice.name) ? model_problem(options, choice)
                                                    : built_in_problem(options, choice);
  // The caller's own function may take any time.
  if (choice.own != nullptr) problem.kind = std::max(problem.kind, Problem::Kind::kLibrary);
  add_rules(options, problem);
  if (!options.known.empty()) problem.known = read_known(options, problem);
  if (choice.starts) problem.starts = choice.starts->fitted_to(problem);
  return std::make_shared<Problem>(std::move(problem));
}

std::vector<std::pair<std::string, std::string>> problem_catalogue() {
  std::vector<std::pair<std::string, std::string>> catalogue;
  for (const ClassicFunction& function : classic_functions()) {
    catalogue.emplace_back(function.name,
                           fmt::format("{}; box +-{}", function.summary, function.half_width));
  }
  catalogue.emplace_back("bbob:F", "function F, from 1 to 24, of the BBOB suite; box +-5");
  std::ranges::copy(own_problem_catalogue(), std::back_inserter(catalogue));
  catalogue.emplace_back("model:FILE.h5",
                         "what a model from `skerry fit` predicts, over its inputs");
  return catalogue;
}

}  // namespace skerry
