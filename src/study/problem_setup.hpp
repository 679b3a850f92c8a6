#pragma once

#include <memory>

#include "skerry/core/problem.hpp"
#include "skerry/options.hpp"

namespace skerry {

class Starts;

// One problem of a study.
struct ProblemChoice {
  std::string name;
  Index dimension;
  Index instance;
  std::shared_ptr<const Starts> starts = nullptr;
  const Problem* own = nullptr;  // if the caller made it
};

// Problems by dimensions by instances. Records the defaults that it takes in the options.
std::vector<ProblemChoice> choose_problems(ProblemOptions& options);

// Checks everything that can be checked without opening the objective.
std::shared_ptr<Problem> make_problem(const ProblemOptions& options, const ProblemChoice& choice);

// Whether it is the user's own code: a plugin or a program.
bool is_own_problem(std::string_view name);

// The names and forms that --problem accepts, with a line on each.
std::vector<std::pair<std::string, std::string>> problem_catalogue();

}  // namespace skerry
