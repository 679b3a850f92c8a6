#pragma once

#include <unordered_map>

#include "runtime/worker.hpp"

namespace skerry {

// The way of an island's batches to the user's code: through the cache, and then to this worker or,
// by way of the scheduler, to any.
class IslandExecutor final : public Executor {
 public:
  enum class Sharing {
    kNever,
    kWhenSlow,
    kAlways,  // the run's islands lie on several workers, so the scheduler has its cache
  };

  IslandExecutor(Worker& worker, OpenProblem& open, EvaluationCache& cache, Origin origin,
                 Sharing sharing)
      : worker_(worker), open_(open), cache_(cache), origin_(origin), sharing_(sharing) {}

  // A journalled entry of evaluations, or a reading of the clock.
  void remember(const Entry& entry);

  Index evaluate(const Batch& batch, double deadline) override;
  bool replays() const override { return !times_.empty() || open_.is_journalled(); }
  void note_time(Index generation, double seconds) override;
  std::optional<double> recall_time(Index generation) override;
  std::span<const PastEvaluation> past() override;

 private:
  Index evaluate_through_cache(const Batch& batch, double deadline);
  Index evaluate_missed(const Batch& batch, double deadline);

  Worker& worker_;
  OpenProblem& open_;
  EvaluationCache& cache_;
  Origin origin_;
  Sharing sharing_;
  Index untimed_batches_ = 0;  // that may still go straight to the objective
  std::unordered_map<Index, double> times_;
  std::vector<PastEvaluation> past_;
  bool past_in_order_ = true;
};

}  // namespace skerry
