#pragma once

#include <unordered_map>

#include "skerry/core/problem.hpp"
#include "store/journal.hpp"
#include "store/results.hpp"

namespace skerry {

// Answers what it can of an island's batches from the log, and sends the rest on. It spares an
// outside program the points that it has seen, and replays the journal after a resume.
class Recall final : public Executor {
 public:
  Recall(const Problem& problem, Executor& next)
      : next_(next),
        learns_(problem.kind == Problem::Kind::kProgram && !problem.noisy),
        missed_(problem.space.dimension(), 0) {}

  // Journalled evaluations, or a reading of the clock.
  void remember(const Entry& entry);
  // Whether it could ever answer anything.
  bool useful() const { return learns_ || !known_.empty() || !times_.empty(); }

  Index evaluate(const Batch& batch, double deadline) override;
  bool replays() const override { return !times_.empty() || next_.replays(); }
  void note_time(Index generation, double seconds) override {
    next_.note_time(generation, seconds);
  }
  std::optional<double> recall_time(Index generation) override;

 private:
  using Outputs = std::vector<double>;

  Bytes key(std::span<const double> x, Index number) const;

  Executor& next_;
  bool learns_;  // if not, an entry answers only the very evaluation that it recorded
  std::unordered_map<Bytes, Outputs> known_;
  std::unordered_map<Index, double> times_;

  std::vector<Outputs*> answers_;
  Points missed_;
  std::vector<Index> missed_slots_;
  std::vector<Index> missed_numbers_;
  Outputs missed_outputs_;
};

}  // namespace skerry
