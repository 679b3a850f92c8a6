#pragma once

#include <unordered_map>

#include "skerry/core/problem.hpp"
#include "skerry/store/results.hpp"

namespace skerry {

// Answers what it can of an island's batches from the log, and sends the rest on. It spares an
// outside program the points that it has seen, and replays the journal after a resume.
class Recall final : public Route {
 public:
  Recall(const Problem& problem, Route& next)
      : next_(next),
        learns_(problem.kind == Problem::Kind::kProgram && !problem.noisy),
        missed_(problem.space.dimension(), 0) {}

  void remember(const LoggedEvaluation& evaluation);
  // Whether it could ever answer anything.
  bool useful() const { return learns_ || !known_.empty(); }

  Index evaluate(const Batch& batch, double deadline) override;

 private:
  using Outputs = std::vector<double>;

  Bytes key(std::span<const double> x, Index number) const;

  Route& next_;
  bool learns_;  // if not, an entry answers only the very evaluation that it recorded
  std::unordered_map<Bytes, Outputs> known_;

  std::vector<Outputs*> answers_;
  Points missed_;
  std::vector<Index> missed_slots_;
  std::vector<Index> missed_numbers_;
  Outputs missed_outputs_;
};

}  // namespace skerry
