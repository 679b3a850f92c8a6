#include <filesystem>

#include "problems/outside/command_line.hpp"
#include "problems/outside/worker.hpp"
#include "skerry/core/errors.hpp"

namespace skerry {
namespace {

using namespace outside;

constexpr const char* kPythonWorker =
#include "python_worker.inc"
    ;

// One argument for each variable: its name, its kind and its words, between tabs.
void describe_variables(const Space& space, std::vector<std::string>& words) {
  for (const Variable& variable : space.variables()) {
    if (variable.name.empty()) return;
    std::string& word =
        words.emplace_back(variable.name + (variable.integer ? "\tint" : "\tfloat"));
    for (const std::string& label : variable.labels) word += '\t' + label;
  }
}

}  // namespace

std::string python_file(const std::string& function) {
  return function.ends_with(".py") ? function : function.substr(0, function.rfind(':'));
}

Opener python_opener(const std::string& function, const Space& space,
                     const ProgramOptions& options) {
  const std::string file = python_file(function);
  const std::string name = file == function ? "objective" : function.substr(file.size() + 1);
  std::error_code ignored;
  if (!std::filesystem::is_regular_file(file, ignored)) {
    refuse("no Python file \"{}\"; relative paths, in a study file too, start from {}", file,
           std::filesystem::current_path().string());
  }
  std::string responses;
  for (const Response& response : options.responses) responses += '\t' + response.name;
  std::vector<std::string> words{"python3", "-c", kPythonWorker, file, name, responses};
  describe_variables(space, words);
  return launch_opener(prepare_launch(std::move(words)), Protocol::kPython, options);
}

}  // namespace skerry
