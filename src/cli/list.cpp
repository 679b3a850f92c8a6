#include <algorithm>

#include "cli/command.hpp"
#include "cli/format.hpp"
#include "cli/json.hpp"
#include "fit/fit.hpp"
#include "skerry/core/errors.hpp"
#include "study/problem_setup.hpp"

namespace skerry {
namespace {

Json parameters_of(const Method& method) {
  Json all = Json::array();
  for (const AlgorithmFactory factory : method.roles) {
    const auto algorithm = factory();
    Parameters parameters;
    algorithm->declare(parameters);
    for (const Parameter& p : parameters.all()) {
      const Json entry = {
          {"name", p.name}, {"default", p.default_text}, {"allowed", p.allowed}, {"help", p.help}};
      if (std::find(all.begin(), all.end(), entry) == all.end()) all.push_back(entry);
    }
  }
  return all;
}

Json catalogue() {
  Json all = {{"algorithms", Json::array()},
              {"problems", Json::array()},
              {"migrations", migration_names()}};
  std::vector<Method> both = methods();
  both.insert(both.end(), designs().begin(), designs().end());
  for (const Method& method : both) {
    all["algorithms"].push_back({{"name", method.name},
                                 {"summary", method.summary},
                                 {"design", method.is_design},
                                 {"islands", method.islands},
                                 {"migration", method.migration},
                                 {"parameters", parameters_of(method)}});
  }
  for (const auto& [name, summary] : problem_catalogue()) {
    all["problems"].push_back({{"name", name}, {"summary", summary}});
  }
  for (const auto& [name, summary] : model_catalogue()) {
    all["models"].push_back({{"name", name}, {"summary", summary}});
  }
  return all;
}

std::string section(const std::string& title, const Json& entries) {
  std::vector<std::vector<std::string>> rows;
  for (const Json& entry : entries) {
    rows.push_back({"  " + entry["name"].get<std::string>(), entry["summary"]});
    for (const Json& p : entry.value("parameters", Json::array())) {
      const auto text = [&p](const char* key) { return p[key].get<std::string>(); };
      rows.push_back({"", fmt::format("  {}={}: {} ({})", text("name"), text("default"),
                                      text("help"), text("allowed"))});
    }
  }
  return title + '\n' + aligned(rows);
}

void list(Call& call) {
  const Json all = catalogue();
  if (call.flags.flag("json")) return call.terminal.print(to_text(all) + '\n');
  call.terminal.print(
      section("Algorithms (--algorithm), with their parameters (--set)", all["algorithms"]));
  call.terminal.print(section("\nProblems (--problem)", all["problems"]));
  call.terminal.print(section("\nModels (fit --model)", all["models"]));
}

}  // namespace

Command list_command() {
  static const Options options = {console_options()[0]};
  return {"list",
          "name the algorithms, problems and models, with their parameters",
          "",
          0,
          0,
          options,
          "  skerry list\n  skerry list --json",
          list};
}

}  // namespace skerry
