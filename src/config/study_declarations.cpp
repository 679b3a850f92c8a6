#include "config/declarations.hpp"
#include "core/text.hpp"
#include "store/results.hpp"

namespace skerry {
namespace {

constexpr double kMostCounted = 1e18;
constexpr Index kMostConstraints = 100'000;
constexpr Index kMostRetries = 1000;
constexpr auto kList = Option::Count::kList;

Shard parse_shard(const std::string& text) {
  const auto parts = split(text, '/');
  const Shard shard{parse_integer(parts.front()).value_or(0),
                    parse_integer(parts.back()).value_or(0)};
  if (parts.size() != 2 || shard.index < 1 || shard.index > shard.count || shard.count > kMaxRuns) {
    refuse("it is \"{}\"; it must be I/N, with I from 1 to N", text);
  }
  return shard;
}

std::string print_shard(Shard shard) { return fmt::format("{}/{}", shard.index, shard.count); }

Scheduling parse_schedule(const std::string& text) {
  const auto found = std::ranges::find(kSchedulingNames, text);
  if (found == kSchedulingNames.end()) {
    refuse("it is \"{}\"; it must be lockstep or asynchronous", text);
  }
  return static_cast<Scheduling>(found - kSchedulingNames.begin());
}

std::string print_schedule(Scheduling schedule) {
  return std::string(kSchedulingNames[static_cast<int>(schedule)]);
}

void declare_own_code(Binder& bind, ProblemOptions& problem) {
  bind(problem.responses, "response", "", "the results of an evaluation, by name");
  bind(problem.constraints, "constraints", "M",
       "the objective returns M more values, feasible where <= 0", closed(0, kMostConstraints));
  bind(problem.equalities, "equalities", "K",
       "it returns K more after those, feasible where they are 0", closed(0, kMostConstraints));
  bind(problem.tolerance, "tolerance", "T", "how far from 0 an equality may be (default 1e-4)",
       at_least(0));
  bind(problem.plugin_argument, "plugin-argument", "TEXT", "passed to the plugin's skerry_open");
  bind(problem.templates, "template", "NAME=FILE",
       "write FILE into a command's folder as NAME, with each {{variable}} filled in");
  bind(problem.timeout, "timeout", "S", "end a program that takes longer over one point", above(0));
  bind(problem.retries, "retries", "N",
       "try a program N more times at a point where it fails (default 0)", closed(0, kMostRetries));
  bind(problem.noisy, "noisy", "", "run a program again at a point that it has already answered");
  bind(problem.keep, "keep", "FOLDER",
       "keep a command's files: in a run, for the best point and a few failures of each cause")
      .shapes_result = false;
}

void declare_set_points(Binder& bind, ProblemOptions& problem) {
  bind(problem.free, "free", "A,B",
       "the model's inputs to search; the rest stay at their training medians unless fixed");
  bind(problem.fix, "fix", "INPUT=VALUE", "hold one of the model's inputs").key_may_hold_equals =
      true;
  bind(problem.extrapolate, "extrapolate", "",
       "take the models at their word, even unlike any training row or if they are poor");
  bind(problem.models_checksum, "checksum-of-the-models");
}

template <class Struct>
void declare_members(Binder& bind, Struct& island) {
  bind(island.population, "population", "N", "members on each island", closed(1, kMaxPopulation));
  bind(island.set, "set", "KEY=VALUE",
       "an algorithm parameter, such as form=paper or de.weight=0.7, and KEY=A,B compares; `skerry "
       "list` names them")
      .value_may_be_list = true;
}

}  // namespace

void declare(Binder& bind, VariableOptions& variable) {
  bind(variable.name, "name", "", "for templates, starting points and the summary");
  bind(variable.lower, "lower", "", "its least value");
  bind(variable.upper, "upper", "", "its greatest value");
  bind(variable.integer, "integer", "", "it takes whole values");
  bind(variable.log, "log", "", "search its logarithm");
  bind(variable.step, "step", "", "it takes only lower, lower + step, and so on", above(0));
  bind(variable.choices, "choices", "", "the numbers or words that it may be").count = kList;
  bind(variable.ordered, "ordered", "", "its words have an order, as low, medium and high do");
  bind(variable.value, "value", "", "fix it at this value");
}

void declare(Binder& bind, ResponseOptions& response) {
  bind(response.name, "name", "", "for the summary, the results and known points");
  bind(response.goal, "goal", "", "minimize or maximize");
  bind(response.at_least, "at-least", "", "its least allowed value");
  bind(response.at_most, "at-most", "", "its greatest allowed value");
  bind(response.equals, "equals", "", "the value that it must have");
  bind(response.after, "after", "", "it is the first number after this text's last occurrence");
  bind(response.file, "file", "", "the file to read it from, in place of standard output");
  bind(response.scale, "scale", "", "multiplies the number that is read, as 1e-6 turns Hz to MHz");
  bind(response.unit, "unit", "", "shown beside its values");
}

void declare(Binder& bind, ProblemOptions& problem) {
  bind.heading = "Problem";
  bind(problem.names, "problem", "P[,P...]",
       "built in, such as rastrigin or bbob:1-24; or your python:FILE.py, command:CMD, worker:CMD "
       "or plugin:LIB.so");
  bind(problem.dimension, "dimension", "D[,D...]", "the number of variables",
       closed(1, kMaxDimension));
  bind(problem.instance, "instance", "I[,I...]",
       "which optimum of a shifted or BBOB function, such as 1-15", closed(1, 200'000));
  bind(problem.shift, "shift", "", "move a classic function's optimum away from the centre");
  bind(problem.maximize, "maximize", "", "seek the largest value");
  bind(problem.lower, "lower", "V[,V...]", "lower bounds: one value, or one for each variable");
  bind(problem.upper, "upper", "V[,V...]", "upper bounds");
  bind(problem.integer, "integer", "I[,I...]",
       "variables, named or counted from 1, that take whole values")
      .count = kList;
  bind(problem.variables, "variable", "", "the variables, by name");
  bind(problem.require, "require", "'FORMULA'",
       "a rule on the variables that every point keeps, as in 'a + b <= 3'; or a limit on what a "
       "model predicts, as in 'FILE.h5>=V'");
  declare_own_code(bind, problem);
  declare_set_points(bind, problem);
  bind(problem.start, "start", "FILE",
       "points to try first: a CSV's rows, or an earlier result's best");
  bind(problem.known, "known", "FILE",
       "evaluations already made, which are not run again: a results file, or a CSV with values");
  bind(problem.decimal, "decimal", "point|comma",
       "the decimal mark of such a CSV, if its cells cannot tell");
  bind(problem.encoding, "encoding", "E", "the encoding of such a CSV, if it is not UTF-8");
}

void declare(Binder& bind, IslandOptions& island) {
  bind(island.algorithm, "algorithm", "A", "its algorithm");
  declare_members(bind, island);
}

void declare(Binder& bind, SearchOptions& search) {
  bind(search.algorithm, "algorithm", "A[,A...]",
       "a comma compares algorithms, or all does every one; de+cmaes mixes them over the islands "
       "of one run")
      .count = kList;
  declare_members(bind, search);
  bind(search.islands, "islands", "K", "islands in a run", closed(1, kMaxIslands));
  bind.parsed(
      search.migration, find_migration, [](Migration m) { return name_of(m); }, "migration", "M",
      join(migration_names(), ", ") + " (default: the algorithm's own)");
  bind(search.interval, "interval", "G", "generations between migrations", closed(1, kMostCounted));
  bind(search.migrants, "migrants", "N",
       "members that an island takes in on a ring, torus or full graph (default 1)",
       closed(1, kMaxPopulation));
  bind(search.evaluations, "evaluations", "E", "stop a run after this many, over all its islands",
       closed(1, kMostCounted));
  bind(search.generations, "generations", "G", "stop after this many on each island",
       closed(0, kMostCounted));
  bind(search.time_limit, "time-limit", "S", "stop a run after this many seconds", above(0));
  bind(search.seed, "seed", "S", "the first run's seed (default 1)", closed(0, 9e18));
  bind(search.island_kinds, "island", "", "one kind of island");
}

void declare(Binder& bind, OutputOptions& output) {
  const auto unrecorded = [&bind](auto&&... declaration) {
    bind(declaration...).shapes_result = false;
  };
  unrecorded(output.path, "output", "FILE.h5", "where the result goes; also its checkpoint");
  unrecorded(output.resume, "resume", "",
             "continue the output's job, or start it if there is none");
  unrecorded(output.overwrite, "overwrite", "", "replace the output if it exists");
  unrecorded(output.checkpoint_interval, "checkpoint-interval", "S",
             "seconds between checkpoints (default 60)", above(0));
}

void declare(Binder& bind, StudyOptions& study) {
  declare(bind, study.problem);
  bind.heading = "Search";
  declare(bind, study.search);
  bind(study.evaluations_per_variable, "evaluations-per-variable", "E",
       "stop a run after E times its dimension", closed(1, 1e12));
  bind(study.target, "target", "F", "stop once a feasible value is this good");
  bind(study.target_error, "target-error", "E", "stop within this of a built-in function's optimum",
       at_least(0));
  bind(study.parallel, "parallel", "P",
       "evaluations of a run under way at once (default: the ranks); with no launcher, P programs "
       "run here",
       closed(1, kMaxIslands));
  bind.parsed(
      study.schedule, parse_schedule, print_schedule, "schedule", "S",
      "lockstep, which is repeatable, or asynchronous, where whoever is free gets a new point");
  bind.heading = "Study";
  bind(study.runs, "runs", "R", "repeat with the seeds S, S + 1, ... (default 1)",
       closed(1, kMaxRuns));
  bind.parsed(study.shard, parse_shard, print_shard, "shard", "I/N",
              "do only part I of N, for a job array; `skerry merge` joins them");
  bind.heading = "Output";
  declare(bind, study.output);
  bind(study.output.accept_edits, "accept-edits", "",
       "resume, or take known results, though the objective's files were edited, as the edit "
       "changed no values")
      .shapes_result = false;
}

}  // namespace skerry
