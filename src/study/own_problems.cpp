#include "study/own_problems.hpp"

#include <algorithm>

#include "core/text.hpp"
#include "problems/outside.hpp"
#include "skerry/core/errors.hpp"
#include "study/variables.hpp"

namespace skerry {
namespace {

using enum Option::Type;
using enum Option::Count;

constexpr Index kMostConstraints = 100'000;
constexpr Index kMostRetries = 1000;

std::string prefix_of(std::string_view name) {
  return std::string(name.substr(0, name.find(':') + 1));
}

Opener make_opener(const Settings& settings, const std::string& name, const Space& space) {
  const std::string prefix = prefix_of(name);
  const std::string rest(trim(std::string_view(name).substr(prefix.size())));
  if (prefix == "plugin:") {
    return plugin_opener(rest, settings.text("plugin-argument").value_or(""), space.dimension());
  }
  const ProgramLimits limits{settings.number("timeout").value_or(kInfinity),
                             settings.integer("retries").value_or(0)};
  if (prefix == "worker:") return worker_opener(rest, limits);
  if (prefix == "python:") return python_opener(rest, space, limits);
  std::vector<TemplateFile> templates;
  for (const Assignment& pair : settings.pairs("template")) {
    templates.push_back({pair.key, pair.value});
  }
  // Only `skerry eval` has --keep.
  return command_opener(rest, space, templates, limits, settings.text("keep").value_or(""));
}

}  // namespace

Options own_problem_options() {
  return {
      {"constraints", kInteger, kOne, "M",
       "the objective returns M more values, feasible where <= 0", closed(0, kMostConstraints)},
      {"equalities", kInteger, kOne, "K",
       "it returns K more after those, feasible where they are 0", closed(0, kMostConstraints)},
      {"tolerance", kNumber, kOne, "T", "how far from 0 an equality may be (default 1e-4)",
       at_least(0)},
      {"plugin-argument", kText, kOne, "TEXT", "passed to the plugin's skerry_open"},
      {"template", kPairs, kOne, "NAME=FILE",
       "write FILE into a command's folder as NAME, with each {{variable}} filled in"},
      {"timeout", kNumber, kOne, "S", "end a program that takes longer over one point", above(0)},
      {"retries", kInteger, kOne, "N",
       "try a program N more times at a point where it fails (default 0)", closed(0, kMostRetries)},
      {"noisy", kFlag, kOne, "", "run a program again at a point that it has already answered"},
  };
}

std::vector<std::pair<std::string, std::string>> own_problem_catalogue() {
  return {
      {"python:FILE.py", "your Python function `objective`; python:FILE.py:NAME names another"},
      {"command:CMD", "your program, started for each point in a folder of its own"},
      {"worker:CMD", "your program, kept running: a point a line in, an answer a line out"},
      {"plugin:LIB.so", "your shared library, which exports skerry_evaluate"},
  };
}

bool is_own_problem(std::string_view name) {
  return std::ranges::any_of(own_problem_catalogue(), [name](const auto& entry) {
    return name.starts_with(prefix_of(entry.first));
  });
}

void refuse_unused_options(const Settings& settings, const std::vector<std::string>& names) {
  const auto require = [&](const std::string& option, const std::vector<std::string>& prefixes) {
    const auto uses = [&](const std::string& name) {
      return std::ranges::count(prefixes, prefix_of(name)) > 0;
    };
    if (!settings.has(option) || std::ranges::any_of(names, uses)) return;
    refuse("{} applies only to {} problems", settings.where(option), join(prefixes, ", "));
  };
  require("plugin-argument", {"plugin:"});
  require("template", {"command:"});
  require("keep", {"command:"});
  require("timeout", {"command:", "worker:", "python:"});
  require("retries", {"command:", "worker:", "python:"});
  if (settings.has("tolerance") && !settings.has("equalities")) {
    refuse("{} applies only to --equalities", settings.where("tolerance"));
  }
}

Problem own_problem(const Settings& settings, const ProblemChoice& choice) {
  Problem problem;
  problem.name = choice.name;
  problem.instance = choice.instance;
  problem.kind =
      choice.name.starts_with("plugin:") ? Problem::Kind::kLibrary : Problem::Kind::kProgram;
  problem.maximize = settings.flag("maximize");
  problem.inequalities = settings.integer("constraints").value_or(0);
  problem.equalities = settings.integer("equalities").value_or(0);
  problem.tolerance = settings.number("tolerance").value_or(problem.tolerance);
  problem.noisy = settings.flag("noisy");

  Variable unbounded;
  unbounded.lower = unbounded.upper = kNaN;
  problem.space = read_space(settings, std::vector(choice.dimension, unbounded));
  problem.open = make_opener(settings, choice.name, problem.space);
  return problem;
}

}  // namespace skerry
