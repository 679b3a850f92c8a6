#pragma once

#include "study/problem_setup.hpp"

// The problems that the user brings as code: plugin:, worker:, command: and python:.
namespace skerry {

Options own_problem_options();

std::vector<std::pair<std::string, std::string>> own_problem_catalogue();

// Refuses the options above that none of these problems would use.
void refuse_unused_options(const Settings& settings, const std::vector<std::string>& names);

Problem own_problem(const Settings& settings, const ProblemChoice& choice);

}  // namespace skerry
