#pragma once

#include <list>

#include "parallel/pace.hpp"
#include "parallel/sharing.hpp"
#include "skerry/islands/plan.hpp"
#include "study/session.hpp"

namespace skerry {

// A problem's objective on this rank, with what is known of its speed.
struct OpenProblem {
  std::shared_ptr<const Problem> problem;
  std::unique_ptr<Objective> objective;
  Pace pace;
  Index untimed_calls = 0;
  double worth_journalling = 0.0;  // seconds a point

  bool is_journalled() const { return pace.seconds_for(1) >= worth_journalling; }
};

// Where a rank evaluates the user's objectives. Slow batches are cut into pieces, so that a time
// limit holds and each finished piece is journalled at once.
class Station {
 public:
  explicit Station(Session& session) : session_(session) {}

  // The last few stay open, so a worker starts once however many runs it serves.
  std::shared_ptr<OpenProblem> open(const std::shared_ptr<const Problem>& problem);
  std::shared_ptr<OpenProblem> open(const RunPlan& plan);
  void close_all() { open_.clear(); }

  // As Executor::evaluate.
  Index evaluate(OpenProblem& open, Origin origin, const Batch& batch, double deadline);
  void journal(Bytes entries);

 private:
  void evaluate_piece(OpenProblem& open, Origin origin, Batch piece);
  static Bytes log_entry(const Problem& problem, Origin origin, const Batch& piece);

  Session& session_;
  std::list<std::shared_ptr<OpenProblem>> open_;  // most recently used first
  std::vector<Outcome> outcomes_;
};

// An island's executor to the station, or to its pool once its batches are slow enough to share.
class StationRoute final : public Executor {
 public:
  // `sharer` is null if there are no spare ranks.
  StationRoute(Station& station, OpenProblem& open, Origin origin, Sharer* sharer)
      : station_(station), open_(open), origin_(origin), sharer_(sharer) {}

  Index evaluate(const Batch& batch, double deadline) override;
  bool replays() const override { return open_.is_journalled(); }
  void note_time(Index generation, double seconds) override;

 private:
  Station& station_;
  OpenProblem& open_;
  Origin origin_;
  Sharer* sharer_;
};

}  // namespace skerry
