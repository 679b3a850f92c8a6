#pragma once

#include <optional>
#include <string>
#include <vector>

#include "skerry/core/problem.hpp"
#include "skerry/islands/plan.hpp"

// What a study is asked to do. Each member is the flag of the same name; `skerry run --help` and
// the manual explain them. Whatever is left empty takes its default.
namespace skerry {

struct VariableOptions {
  std::string name = {};
  std::optional<double> lower = {};
  std::optional<double> upper = {};
  bool integer = false;
  bool log = false;
  std::optional<double> step = {};
  std::vector<std::string> choices = {};  // numbers or words
  std::optional<std::string> value = {};  // fixes it
  bool ordered = false;                   // for words
  std::string where = "variable";         // begins a message about it
};

struct ResponseOptions {
  std::string name = {};
  std::string goal = {};  // "minimize" or "maximize"
  std::optional<double> at_least = {};
  std::optional<double> at_most = {};
  std::optional<double> equals = {};
  std::optional<std::string> after = {};
  std::string file = {};
  std::optional<double> scale = {};
  std::string unit = {};
  std::string where = "response";
};

struct ProblemOptions {
  std::vector<std::string> names = {};  // "rastrigin", "bbob:1-24", "command:./simulate"
  std::vector<Problem> own = {};        // taken as they are, after the named ones
  std::vector<Index> dimension = {};
  std::vector<Index> instance = {};
  bool shift = false;
  bool maximize = false;

  std::vector<double> lower = {};
  std::vector<double> upper = {};
  std::vector<std::string> integer = {};
  std::vector<VariableOptions> variables = {};
  std::vector<std::string> require = {};  // formulas; for fitted models, also "FILE.h5>=V"

  // For plugins and programs.
  std::vector<ResponseOptions> responses = {};
  std::optional<Index> constraints = {};
  std::optional<Index> equalities = {};
  std::optional<double> tolerance = {};
  std::optional<std::string> plugin_argument = {};
  std::vector<Assignment> templates = {};
  std::optional<double> timeout = {};
  std::optional<Index> retries = {};
  bool noisy = false;
  std::string keep = {};
  bool keeps_every_point = false;  // in `keep`, and not only the best and a few failures

  // For fitted models.
  std::vector<std::string> free = {};
  std::vector<Assignment> fix = {};
  bool extrapolate = false;
  std::string models_checksum = {};  // recorded by skerry

  // Files of starting points and of earlier evaluations, and how to read them.
  std::vector<std::string> start = {};
  std::vector<std::string> known = {};
  std::string decimal = {};
  std::string encoding = {};
};

// One kind of island in a run that mixes several.
struct IslandOptions {
  std::string algorithm = {};
  std::optional<Index> population = {};
  std::vector<Assignment> set = {};
  std::string where = "island";
};

struct SearchOptions {
  std::vector<std::string> algorithm = {};  // to compare: {"auto", "de+cmaes"}
  std::vector<Method> own = {};             // methods that `algorithm` may name beside ours
  std::vector<Assignment> set = {};
  std::optional<Index> islands = {};
  std::optional<Index> population = {};
  std::optional<Migration> migration = {};
  std::optional<Index> interval = {};
  std::optional<Index> migrants = {};
  std::optional<Index> evaluations = {};
  std::optional<Index> generations = {};
  std::optional<double> time_limit = {};
  std::optional<Index> seed = {};
  std::vector<IslandOptions> island_kinds = {};
};

struct OutputOptions {
  std::optional<std::string> path = {};
  bool resume = false;
  bool overwrite = false;
  bool accept_edits = false;
  std::optional<double> checkpoint_interval = {};
};

// Part `index`, from 1, of `count`.
struct Shard {
  Index index = 1;
  Index count = 1;
};

struct StudyOptions {
  ProblemOptions problem = {};
  SearchOptions search = {};
  std::optional<Index> evaluations_per_variable = {};
  std::optional<double> target = {};
  std::optional<double> target_error = {};
  std::optional<Index> parallel = {};
  std::optional<Scheduling> schedule = {};
  std::optional<Index> runs = {};
  std::optional<Shard> shard = {};
  OutputOptions output = {};
};

}  // namespace skerry
