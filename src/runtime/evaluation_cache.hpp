#pragma once

#include <unordered_map>

#include "runtime/messages.hpp"
#include "skerry/core/problem.hpp"
#include "store/results.hpp"

namespace skerry {

// The journal's row for point i of a batch that has been evaluated.
LoggedEvaluation log_row(const Problem& problem, Index island, const Batch& batch, Index i);

// What one run has paid for. It spares an outside program the points that any island has tried,
// or is trying, and after a resume it replays the journal.
class EvaluationCache {
 public:
  struct Known {
    std::vector<double> outputs;  // empty until it is answered
    // The first evaluation, in an order that timing cannot change, that asked for the point.
    std::pair<Index, Index> number_and_island;
    bool dropped = false;  // time ran out before it was evaluated
  };

  // One batch's way through the cache.
  class Lookup {
   public:
    Task missed;  // the points that have to be evaluated

    // The outputs of missed points, from `first` on.
    void answer(Index first, std::span<const double> outputs);
    void drop_from(Index first);
    // Whether it waits for none of the batch's points, its own or another batch's.
    bool complete();
    // Writes the outputs of the batch's leading points that have them, and returns how many. It may
    // add to the journal's entries.
    Index deliver(const Batch& batch, Bytes& entries);

   private:
    friend EvaluationCache;

    const Problem* problem_ = nullptr;
    std::vector<Known*> answers_;
    std::vector<Known*> awaited_;  // by missed point
    std::vector<Known> unshared_;
    std::size_t answered_ = 0;
  };

  explicit EvaluationCache(const Problem& problem) : problem_(problem), learns_(learns(problem)) {}

  // If not, a row answers only the very evaluation that it recorded.
  static bool learns(const Problem& problem) {
    return problem.kind == Problem::Kind::kProgram && !problem.noisy;
  }
  // Whether it could answer anything.
  bool useful() const { return learns_ || !known_.empty(); }

  void remember(const LoggedEvaluation& row);
  const Known* find(Index island, Index number, std::span<const double> x);
  Lookup look_up(Origin origin, const Batch& batch);

 private:
  void recall_known(std::span<const double> x);
  Bytes key(Index island, Index number, std::span<const double> x) const;

  const Problem& problem_;
  bool learns_;
  std::unordered_map<Bytes, Known> known_;
};

}  // namespace skerry
