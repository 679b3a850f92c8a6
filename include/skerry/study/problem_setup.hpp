#pragma once

#include <memory>

#include "skerry/core/problem.hpp"
#include "skerry/study/settings.hpp"

namespace skerry {

Options problem_options();

// One problem of a study.
struct ProblemChoice {
  std::string name;
  Index dimension;
  Index instance;
};

// Problems by dimensions by instances. Records the defaults that it takes in the settings.
std::vector<ProblemChoice> choose_problems(Settings& settings);

// Checks everything that can be checked without opening the objective.
std::shared_ptr<const Problem> make_problem(const Settings& settings, const ProblemChoice& choice);

// The names and forms that --problem accepts, with a line on each.
std::vector<std::pair<std::string, std::string>> problem_catalogue();

}  // namespace skerry
