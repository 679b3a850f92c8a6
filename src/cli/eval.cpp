#include <algorithm>
#include <iostream>
#include <sstream>

#include "command.hpp"
#include "json.hpp"
#include "skerry/core/errors.hpp"
#include "skerry/core/text.hpp"
#include "skerry/study/job.hpp"
#include "skerry/study/problem_setup.hpp"

namespace skerry {
namespace {

std::vector<double> read_point(std::string line, Index line_number) {
  std::ranges::replace(line, ',', ' ');
  std::vector<double> x;
  std::istringstream words(line);
  for (std::string word; words >> word;) {
    const auto number = parse_number(word);
    if (!number) refuse("line {}: \"{}\" is not a number", line_number, word);
    x.push_back(*number);
  }
  return x;
}

void eval(Call& call) {
  Settings settings = call.flags;
  const std::vector<ProblemChoice> choices = choose_problems(settings);
  if (choices.size() > 1) refuse("eval takes one problem, dimension and instance");
  const auto problem = make_problem(settings, choices[0]);
  const auto objective = problem->open();

  Json values = Json::array();
  std::vector<double> outputs(1 + problem->constraints());
  Index line_number = 0;
  for (std::string line; std::getline(std::cin, line);) {
    const std::vector<double> x = read_point(line, ++line_number);
    if (x.empty()) continue;
    if (std::ssize(x) != problem->space.dimension()) {
      refuse("line {} has {} numbers, but the dimension is {}", line_number, x.size(),
             problem->space.dimension());
    }
    const Point point(x);
    objective->evaluate({*point, outputs.data(), std::ssize(outputs), &line_number});
    if (settings.flag("json")) {
      values.push_back(outputs[0]);
      continue;
    }
    call.terminal.print(std::isnan(outputs[0]) ? "nan\n" : fmt::format("{}\n", outputs[0]));
    call.terminal.flush();
  }
  if (settings.flag("json")) call.terminal.print(to_text({{"values", values}}) + '\n');
}

}  // namespace

Command eval_command() {
  static const Options options =
      under_headings({{"Problem", problem_options()}, {"Output", {console_options()[0]}}});
  return {"eval",  "evaluate a problem: a point a line in, its value a line out",   "",    0,   0,
          options, "  echo 1 2 3 | skerry eval --problem rosenbrock --dimension 3", false, eval};
}

}  // namespace skerry
