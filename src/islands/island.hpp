#pragma once

#include <memory>
#include <vector>

#include "skerry/islands/plan.hpp"
#include "skerry/islands/record.hpp"

namespace skerry {

// Picks every count at first, then counts about 6% apart: some 11 for each doubling.
struct Thinning {
  Index next = 0;

  bool picks(Index count) {
    if (count < next) return false;
    next = count + 1 + count / 16;
    return true;
  }
};

// Names the simulated noise in an island's evaluations.
inline std::uint64_t noise_stream(std::uint64_t seed, Index island) {
  return mix(mix(seed, island), ~std::uint64_t{0});
}

// Whether a width is so small that steps below 2e-308 matter.
bool needs_subnormals(const Box& box);

// Whether a run has failed so often, with nothing else to show, that it should end.
inline bool gives_up(Score best, Index failures) { return best.failed() && failures >= 1000; }

// One algorithm with its population, random stream, share of the budget and trace.
class Island {
 public:
  Island(const RunPlan& plan, Index index, Index share, Executor& executor, const News& news);
  Island(const Island&) = delete;
  Island& operator=(const Island&) = delete;

  // When the run began on this rank's clock, counting the time spent before any resume.
  void set_origin(double origin);
  double seconds() const { return now() - origin_; }

  // Generation 0: the user's starting points that fall to this island, then the algorithm's start.
  void start();
  // An evaluation that the algorithm did not ask for. It is not charged here. A search that asks
  // and tells takes these before its start too, and the others only after it.
  void tell_known(ConstRow x, Score f, std::span<const double> constraints);
  // Takes in this island's part of the problem's known points, and returns them. start() calls it.
  Population learn_known();
  // The next generation, unless a limit has been reached.
  void step();
  // In place of those two, for a caller that asks and tells: traces this generation and counts on.
  void next_generation();

  bool reached_target() const { return evaluator_.best_score() <= target_; }
  bool exhausted() const { return algorithm_->exhausted(); }
  bool out_of_time() const;
  bool finished() const;

  // A member or a migrant with this score has arrived.
  void note_arrival(Score score) { best_known_ = std::min(best_known_, score); }

  const Search& search() const { return search_; }
  Algorithm& algorithm() { return *algorithm_; }
  Population& population() { return population_; }
  Evaluator& evaluator() { return evaluator_; }
  const Evaluator& evaluator() const { return evaluator_; }
  Index generation() const { return schedule_.generation; }

  // The thinned trace, ending with the present generation.
  std::vector<TraceRow> trace();

  void fields(Archive& archive);

 private:
  Population evaluate_starting_points();
  void plan_generations();
  void end_generation();
  void scatter();
  bool reached_a_count_or_target() const;
  std::optional<double> time_used();
  void update_schedule(double time_used);
  TraceRow trace_row();

  const RunPlan& plan_;
  Executor& executor_;
  Index index_;
  Score target_;
  double origin_ = 0.0;

  std::unique_ptr<Algorithm> algorithm_;
  Population population_;
  Random random_;
  Evaluator evaluator_;
  Schedule schedule_;
  Search search_;
  Index planned_generations_ = kUnlimited;

  Score best_known_;  // of all arrivals
  Thinning traced_;
  std::vector<TraceRow> trace_;
  Point scratch_;
};

}  // namespace skerry
