#include "study/own_problems.hpp"

#include <unistd.h>

#include <algorithm>

#include "core/responses.hpp"
#include "core/text.hpp"
#include "problems/outside.hpp"
#include "problems/outside/command_line.hpp"
#include "skerry/core/errors.hpp"
#include "skerry/core/evaluator.hpp"
#include "study/responses.hpp"
#include "study/variables.hpp"

namespace skerry {
namespace {

std::string prefix_of(std::string_view name) {
  return std::string(name.substr(0, name.find(':') + 1));
}

// No program writes its own script, so one that changes during a job has been edited.
bool looks_like_code(const Path& path) {
  constexpr std::array kEndings = {".sh", ".bash", ".py", ".R",  ".r",   ".jl",  ".m",
                                   ".pl", ".awk",  ".js", ".rb", ".lua", ".tcl", ".jar"};
  return std::ranges::count(kEndings, path.extension().string()) > 0 ||
         access(path.c_str(), X_OK) == 0;
}

Keeping keeping(const ProblemOptions& options, const Problem& problem,
                const std::vector<ResponseSource>& responses) {
  if (options.keep.empty() || options.keeps_every_point) return {options.keep};
  // Each worker's command gets a copy of its own.
  return {options.keep, [problem, converter = ResponseConverter(responses)](
                            std::span<const double> read) mutable {
            if (problem.responses.empty()) return score_outputs(problem, read.data());
            std::vector<double> row(problem.width());
            converter.convert(read, row);
            return score_outputs(problem, row.data());
          }};
}

Opener make_opener(const ProblemOptions& options, const Problem& problem,
                   const std::vector<ResponseSource>& responses) {
  const Space& space = problem.space;
  const std::string prefix = prefix_of(problem.name);
  const std::string rest(trim(std::string_view(problem.name).substr(prefix.size())));
  if (prefix == "plugin:") {
    return plugin_opener(rest, options.plugin_argument.value_or(""), space.dimension(), responses);
  }
  const ProgramOptions program{options.timeout.value_or(kInfinity), options.retries.value_or(0),
                               responses};
  if (prefix == "worker:") return worker_opener(rest, program);
  if (prefix == "python:") return python_opener(rest, space, program);
  std::vector<TemplateFile> templates;
  for (const Assignment& pair : options.templates) {
    templates.push_back({pair.key, pair.value});
  }
  return command_opener(rest, space, templates, program, keeping(options, problem, responses));
}

}  // namespace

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

void refuse_unused_options(const ProblemOptions& options, const std::vector<std::string>& names) {
  const auto require = [&](bool given, const std::string& option,
                           const std::vector<std::string>& prefixes) {
    const auto uses = [&](const std::string& name) {
      return std::ranges::count(prefixes, prefix_of(name)) > 0;
    };
    if (!given || std::ranges::any_of(names, uses)) return;
    refuse("{} applies only to {} problems", option_origin(option), join(prefixes, ", "));
  };
  require(options.plugin_argument.has_value(), "plugin-argument", {"plugin:"});
  require(!options.templates.empty(), "template", {"command:"});
  require(!options.keep.empty(), "keep", {"command:"});
  require(options.timeout.has_value(), "timeout", {"command:", "worker:", "python:"});
  require(options.retries.has_value(), "retries", {"command:", "worker:", "python:"});
  require(!options.responses.empty(), "response", {"command:", "worker:", "python:", "plugin:"});
  const auto is_equality = [](const ResponseOptions& response) {
    return response.equals.has_value();
  };
  if (options.tolerance && !options.equalities &&
      std::ranges::none_of(options.responses, is_equality)) {
    refuse("{} applies only to {}, and to a response with equals", option_origin("tolerance"),
           option_name("equalities"));
  }
}

void check_keep_folder(const std::string& keep) {
  std::error_code absent;
  if (outside::present(keep) &&
      !(std::filesystem::is_directory(keep) && std::filesystem::is_empty(keep, absent))) {
    refuse("{} exists already; {} needs a new or empty folder", keep, option_name("keep"));
  }
}

std::vector<SourceFile> source_files(const ProblemOptions& options, const std::string& name) {
  const std::string prefix = prefix_of(name);
  const std::string rest(trim(std::string_view(name).substr(prefix.size())));
  if (prefix == "python:") return {{python_file(rest)}};
  if (prefix == "plugin:") return {{rest}, {options.plugin_argument.value_or(""), true}};

  std::vector<SourceFile> files;
  for (const std::string& word : outside::split_words(rest)) {
    const std::string path = outside::present(word) ? word : word.substr(word.find('=') + 1);
    const bool filled_in = std::ranges::count(options.templates, path, &Assignment::key) > 0;
    if (!filled_in) files.push_back({path, !looks_like_code(path)});
  }
  for (const Assignment& pair : options.templates) files.push_back({pair.value});
  return files;
}

Problem own_problem(const ProblemOptions& options, const ProblemChoice& choice) {
  Problem problem;
  problem.name = choice.name;
  problem.instance = choice.instance;
  problem.kind =
      choice.name.starts_with("plugin:") ? Problem::Kind::kLibrary : Problem::Kind::kProgram;
  problem.maximize = options.maximize;
  problem.inequalities = options.constraints.value_or(0);
  problem.equalities = options.equalities.value_or(0);
  problem.tolerance = options.tolerance.value_or(problem.tolerance);
  problem.noisy = options.noisy;

  Variable unbounded;
  unbounded.lower = unbounded.upper = kNaN;
  problem.space = read_space(options, std::vector(choice.dimension, unbounded));
  const std::vector<ResponseSource> responses = read_responses(options, choice.name);
  if (!responses.empty()) set_responses(problem, {responses.begin(), responses.end()});
  problem.open = with_responses(make_opener(options, problem, responses), responses);
  return problem;
}

}  // namespace skerry
