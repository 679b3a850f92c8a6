#pragma once

#include <string>
#include <vector>

#include "skerry/core/problem.hpp"
#include "skerry/core/score.hpp"

// Objectives that the user brings. Each function refuses at once what it can see to be wrong.
namespace skerry {

using Opener = decltype(Problem::open);

// A file to write into a command's folder: `source` with the variables filled in.
struct TemplateFile {
  std::string name;
  std::string source;
};

// A response, and where it is read. One with no place of its own is on the answer line.
struct ResponseSource : Response {
  std::string after = {};
  std::string file = {};
  double scale = 1.0;

  bool marked() const { return !after.empty() || !file.empty(); }
};

// Which of a command's folders stay.
struct Keeping {
  std::string folder = {};
  // With this, of the command's own outputs, the candidates for the best point and a few failures.
  // Without it, every point's, as FOLDER/N by its number in the batch.
  std::function<Score(std::span<const double>)> score = {};
};

struct ProgramOptions {
  double timeout = kInfinity;  // seconds for one attempt at one point
  Index retries = 0;
  std::vector<ResponseSource> responses = {};  // if any, they are its outputs
};

// Turns the numbers that were read for these responses into a row of a Problem's outputs.
class ResponseConverter {
 public:
  explicit ResponseConverter(const std::vector<ResponseSource>& sources);
  void convert(std::span<const double> read, std::span<double> outputs);

 private:
  std::vector<Response> responses_;
  std::vector<double> scales_;
  std::vector<double> values_;
};

// Turns an objective whose outputs are these responses into one with a Problem's outputs.
Opener with_responses(Opener opener, const std::vector<ResponseSource>& responses);

// A shared library that exports the functions of skerry/plugin.h.
Opener plugin_opener(const std::string& library, const std::string& argument, Index dimension,
                     const std::vector<ResponseSource>& responses = {});

// A program that keeps running, reads a point a line and answers a line for each.
Opener worker_opener(const std::string& command, const ProgramOptions& options);

// "FILE.py" or "FILE.py:FUNCTION", served by a worker.
std::string python_file(const std::string& function);
Opener python_opener(const std::string& function, const Space& space,
                     const ProgramOptions& options);

// A program that starts once for each point, in a folder of its own.
Opener command_opener(const std::string& command, const Space& space,
                      const std::vector<TemplateFile>& templates, const ProgramOptions& options,
                      const Keeping& keep = {});

}  // namespace skerry
