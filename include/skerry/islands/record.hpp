#pragma once

#include <array>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "skerry/core/response.hpp"

namespace skerry {

class Archive;
class Space;

// Values in a record are in the user's sense, and NaN where there is none.

struct TraceRow {
  Index island;
  Index generation;
  Index evaluations;  // the island's own
  double best;        // the best that the island has found or taken in
  double violation;   // of that point
  double mean;        // over the members that did not fail
  double diversity;   // their root-mean-square spread in each coordinate, in box widths
};

struct ImprovementRow {
  Index evaluations;  // of the whole run, ordered by generation, island and slot
  double best;
  double violation;
};

// The best migrant that an island received in one exchange.
struct MigrationRow {
  Index generation;
  Index source;
  Index destination;
  double value;
  Index improved;  // 1 if it beat every member there
};

struct VariableRow {
  std::string name;  // empty for x1, x2, ...
  std::string kind;  // "continuous", "integer" or "choice"
  double lower;
  double upper;
  bool log;
  double step = 0.0;

  bool operator==(const VariableRow&) const = default;
  void fields(Archive& archive);
};

struct ChoiceRow {
  Index variable;
  double value;      // as a point holds it
  std::string word;  // empty if the choices are numbers

  void fields(Archive& archive);
};

struct ResponseRow : Response {
  double value = kNaN;  // at the best point

  void fields(Archive& archive);
};

// In lockstep, a search waits for a whole round of answers. Otherwise whoever is free gets a point.
enum class Scheduling { kLockstep, kAsynchronous };

inline constexpr std::array<std::string_view, 2> kSchedulingNames = {"lockstep", "asynchronous"};

struct RunRecord {
  std::string problem;
  Index dimension = 0;
  Index instance = 1;
  bool shifted = false;
  bool maximize = false;
  double optimum = kNaN;
  std::vector<VariableRow> variables;  // one for each, or one for all if they are alike
  std::vector<ChoiceRow> choices;

  std::string algorithm;
  std::string parameters;
  std::string migration;
  Index islands = 1;
  Index population = 0;  // over all islands, at the start
  Index interval = 1;
  Index seed = 1;
  std::string schedule{kSchedulingNames[0]};
  Index parallel = kUnknown;  // evaluations at once, for which the search was arranged

  // "evaluations", "generations", "target", "time-limit", "failures", "exhausted" or kUnfinished.
  std::string stopped;
  double best = kNaN;
  double violation = kNaN;
  double standard_error = kNaN;  // if `best` is the mean of several evaluations of a noisy problem
  std::vector<double> x;         // empty if every evaluation failed
  std::vector<double> constraints;
  std::vector<ResponseRow> responses;
  Index evaluations = 0;
  Index failed = 0;
  Index generations = 0;
  double seconds = 0.0;
  Index rounds = kUnknown;  // in lockstep, the times that the search waited for answers
  Index calls = kUnknown;   // the times that the objective really ran

  std::vector<TraceRow> trace;
  std::vector<ImprovementRow> improvements;
  std::vector<MigrationRow> migrations;

  static constexpr std::string_view kUnfinished = "unfinished";
  static constexpr Index kUnknown = -1;

  bool feasible() const { return violation == 0.0; }
  bool finished() const { return stopped != kUnfinished; }
  bool asynchronous() const { return schedule != kSchedulingNames[0]; }
  // The distance from the known optimum's value, for a feasible point.
  double error() const;

  void set_variables(const Space& space);
  std::string variable_name(Index variable) const;
  // The word that a value stands for, if the variable's choices are words.
  std::optional<std::string> word_for(Index variable, double value) const;

  // The best point's objective, constraints and responses, as one row.
  std::vector<double> outputs() const;
  void set_responses(std::span<const double> values);

  void fields(Archive& archive);
};

}  // namespace skerry
