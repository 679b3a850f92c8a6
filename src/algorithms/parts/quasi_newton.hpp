#pragma once

#include "algorithms/parts/linearisation.hpp"
#include "algorithms/parts/searcher.hpp"
#include "core/score_scale.hpp"

namespace skerry {

// A local search by BFGS on finite differences, within the box and any constraints.

class QuasiNewton final : public Searcher {
 public:
  // Whole-number coordinates may move in a first stage, until rounding spoils the steps.
  enum class Integers { kHeld, kMoved };

  // Beside an optimum, most coordinates look level even if the function does not round.
  enum class Starts { kAnywhere, kNearAnOptimum };

  QuasiNewton() = default;
  explicit QuasiNewton(const Problem& problem, Starts starts = Starts::kAnywhere);

  // The first step has about this length in the unit box.
  void restart(const Box& box, ConstRow x, double first_step, Integers integers);

  // A rival outclasses the run once it is ahead by this many times the recent gain.
  void set_patience(double patience) { run_.patience = patience; }

  void ask(const Search& search) override;
  Population& trials() override { return trials_; }
  void note_constraints(Index trial, std::span<const double> values) override;
  void tell(const Search& search) override;
  bool finished() const override { return phase_ == Phase::kFinished; }
  bool outclassed_by(Score rival) const override;

  // Whether the latest run gave up on a function that rounds. Coarse slopes crawl along valleys
  // that other searches follow better, so they are only worth having under constraints.
  bool stopped_by_rounding() const { return rounding_.found != 0 && !constrained(); }
  const InverseHessian& inverse_hessian() const { return h_; }
  Index iterations() const { return run_.iterations; }
  // The length of the recent steps, in the unit box.
  double stride() const { return run_.stride; }

  void fields(Archive& archive) override;

 private:
  enum class Phase : Index { kStart, kSlopes, kLine, kFinished, kLevelGround };

  struct Run {
    Score score;
    double stride = 0.0;
    double patience = kInfinity;
    double recent_gain = kInfinity;
    Index iterations = 0;
    Index idle = 0;     // iterations running with next to no gain
    Index probes = 1;   // for each coordinate: 1 for forward differences, 2 for central
    Index varied = 0;   // how many of `coordinates_`
    Index probed = 0;   // coordinates whose slopes are known
    Index stepped = 0;  // 1 if `step_` led here, with the same kind of differences
  };

  struct Line {
    double merit = 0.0;  // at t = 0
    double slope = 0.0;
    double t = 0.0;
    Index tries = 0;
    double best_t = 0.0;
    double best_merit = 0.0;
    Score best_score;
  };

  // Simulators round what they read and print, and then fine probes see level ground.
  struct Rounding {
    Index found = 0;     // 1 if a wide step showed the level ground to be false
    double probe = 0.0;  // as a share of the width; 0 while the probes are fine
  };

  std::span<double> outputs_of(Index trial);
  bool constrained() const { return local_.outputs.size() > 1; }
  bool usable(Index trial);
  void ask_probes(const Box& box);
  void read_probes(const Box& box);
  Index level_coordinates(Index output) const;
  bool suspect(Index output) const;
  void cross_level_ground(const Box& box, Row x);
  void judge_level_ground(const Box& box);
  void begin_line(const Box& box);
  void place_on_line(const Box& box, double t, Row x) const;
  void judge_try(const Box& box);
  void move(const Box& box);
  void begin_stage(Index varied);
  void next_stage();

  std::vector<Index> coordinates_;  // the continuous ones first, and no unordered ones
  Index continuous_ = 0;
  Index suspicious_ = 0;   // this many level coordinates suggest rounding
  Index most_probed_ = 0;  // coordinates in one batch

  Phase phase_ = Phase::kFinished;
  Run run_;
  Line line_;
  Rounding rounding_;
  ScoreScale scale_;  // of the values in the outputs, and so of the slopes and gains
  Point x_;
  Linearisation local_;
  InverseHessian h_;
  Point step_;  // the direction during a line search, then the step taken
  Point old_slope_;
  std::vector<double> best_outputs_;
  Population trials_;
  std::vector<double> outputs_;
  Point scratch_;
};

}  // namespace skerry
