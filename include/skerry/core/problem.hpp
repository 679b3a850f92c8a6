#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>

#include "skerry/core/objective.hpp"
#include "skerry/core/response.hpp"
#include "skerry/core/space.hpp"

namespace skerry {

class KnownPoints;
class Rules;

// Everything about a problem but the open objective, which each rank makes for itself.
struct Problem {
  enum class Kind {
    kFormula,  // nanoseconds a point: always evaluated on the spot
    kLibrary,  // in this process, at any cost: shared and journalled once it proves slow
    kProgram,  // another process: every evaluation is logged, and a point is not run twice
  };

  std::string name;
  Index instance = 1;
  Kind kind = Kind::kFormula;
  Space space;

  bool maximize = false;
  Index inequalities = 0;  // outputs after the objective, feasible where <= 0
  Index equalities = 0;    // outputs after those, feasible where |h| <= tolerance
  double tolerance = 1e-4;
  std::vector<Response> responses;  // the last outputs, which only the results hold

  // A study sets these from its options.
  std::shared_ptr<const Rules> rules;
  std::shared_ptr<const KnownPoints> known;
  bool logged = false;  // every evaluation goes to the results, as a program's always does

  bool noisy = false;
  bool flushes_subnormals = false;  // it may round results below 2e-308 to zero, which is faster
  bool shifted = false;             // its optimum was moved away from the box's centre
  std::optional<double> optimum;    // the best possible value, if known
  std::vector<double> minimizer;    // where it is reached, if known
  Points starts;                    // points to try first, in the user's variables

  std::function<std::unique_ptr<Objective>()> open;

  Index constraints() const { return inequalities + equalities; }
  // The outputs of a point.
  Index width() const { return 1 + constraints() + std::ssize(responses); }
  bool is_logged() const { return logged || kind == Kind::kProgram; }
  // Multiplies a value in the user's sense into a score's, and back.
  double sign() const { return maximize ? -1.0 : 1.0; }
};

}  // namespace skerry
