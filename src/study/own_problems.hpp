#pragma once

#include "store/sources.hpp"
#include "study/problem_setup.hpp"

// The problems that the user brings as code: plugin:, worker:, command: and python:.
namespace skerry {

std::vector<std::pair<std::string, std::string>> own_problem_catalogue();

// Refuses the options for such code that none of these problems would use.
void refuse_unused_options(const ProblemOptions& options, const std::vector<std::string>& names);

// The files that decide its values, as far as its options name them.
std::vector<SourceFile> source_files(const ProblemOptions& options, const std::string& name);

Problem own_problem(const ProblemOptions& options, const ProblemChoice& choice);

// Refuses one that holds anything.
void check_keep_folder(const std::string& keep);

}  // namespace skerry
