#pragma once

#include <string>
#include <vector>

#include "skerry/core/problem.hpp"

// Objectives that the user brings. Each function refuses at once what it can see to be wrong.
namespace skerry {

using Opener = decltype(Problem::open);

// A file to write into a command's folder: `source` with the variables filled in.
struct TemplateFile {
  std::string name;
  std::string source;
};

struct ProgramLimits {
  double timeout = kInfinity;  // seconds for one attempt at one point
  Index retries = 0;
};

// A shared library that exports the functions of skerry/plugin.h.
Opener plugin_opener(const std::string& library, const std::string& argument, Index dimension);

// A program that keeps running, reads a point a line and answers a line for each.
Opener worker_opener(const std::string& command, ProgramLimits limits);

// "FILE.py" or "FILE.py:FUNCTION", served by a worker.
std::string python_file(const std::string& function);
Opener python_opener(const std::string& function, const Space& space, ProgramLimits limits);

// A program that starts once for each point, in a folder of its own. If `keep` is given, those
// folders are KEEP/1, KEEP/2 and so on, and they stay.
Opener command_opener(const std::string& command, const Space& space,
                      const std::vector<TemplateFile>& templates, ProgramLimits limits,
                      const std::string& keep = {});

}  // namespace skerry
