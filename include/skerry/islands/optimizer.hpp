#pragma once

#include <memory>
#include <span>
#include <vector>

#include "skerry/islands/plan.hpp"

namespace skerry {

// A point to evaluate, in the user's variables.
struct Proposal {
  Index id;
  std::vector<double> x;
};

// A search whose evaluations are the caller's: points go out with ids at any time, and answers
// come back in any order. The same calls in the same order give the same points.
class Optimizer {
 public:
  // The plan must have one island, whose algorithm is an AskAndTell. Its objective is not used.
  explicit Optimizer(RunPlan plan);
  Optimizer(Optimizer&&) noexcept;
  Optimizer& operator=(Optimizer&&) noexcept;
  ~Optimizer();

  // `count` points, or fewer once a limit is reached.
  std::vector<Proposal> ask(Index count = 1);
  // As above, but only as many as the search wants together, which suits one evaluator.
  std::vector<Proposal> ask_up_to(Index most);

  // `outputs` holds the objective and then the constraints; NaN fails the point.
  void tell(Index id, std::span<const double> outputs);
  void tell(Index id, double value) { tell(id, {&value, 1}); }
  // For a point that was not asked for. It counts towards the budget, if any is left.
  void tell_known(std::span<const double> x, std::span<const double> outputs);

  // For a point that will not be evaluated after all. It is not charged.
  void withdraw(Index id);

  // The points that are out, oldest first.
  std::vector<Proposal> pending() const;
  // As RunRecord::stopped once a limit is reached, and empty until then.
  std::string_view reason_to_stop() const;
  // Whether a limit is reached and every point is answered.
  bool finished() const;
  RunRecord result();

  double seconds() const;
  // Counts time that was spent before, as for a resumed run.
  void set_seconds(double seconds);

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace skerry
