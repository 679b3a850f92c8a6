#pragma once

#include <optional>
#include <vector>

#include "algorithms/parts/searcher.hpp"
#include "core/score_scale.hpp"

namespace skerry {

// A global search along every coordinate at once: STEP (Langerman, Seront and Bersini 1994), sped
// up by parabolas as in Baudis and Posik (2015). A sweep tries one new position on each line
// through the best point, then all the improvements together. If their gains add up, the variables
// do not interact, and what is known of each line stays true as the point moves.
class CoordinateSearch final : public Searcher {
 public:
  CoordinateSearch() = default;
  CoordinateSearch(Index dimension, Index budget);

  void restart(ConstRow x);

  void ask(const Search& search) override;
  Population& trials() override { return trials_; }
  void tell(const Search& search) override;
  bool finished() const override;

  // Whether the gains have added up so far.
  bool separable() const { return run_.exact >= 1 && run_.inexact == 0; }

  void fields(Archive& archive) override;

 private:
  enum class Phase : Index { kStart, kSweep, kCombine, kFinished };

  struct Sample {
    double x;
    double rise;  // above the best point; infinite if it failed or is less feasible
  };
  using Line = std::vector<Sample>;  // in order of x

  struct Move {
    Index coordinate;
    double x;
    Score score;
  };

  struct Run {
    Score score;
    Index next = 0;  // coordinate
    Index sweeps = 0;
    Index last_gain = 0;  // the sweep that made it
    Index exact = 0;      // combinations whose gains added up
    Index inexact = 0;
  };

  std::optional<double> untried_word(const Space& space, Index coordinate) const;
  std::optional<double> next_position(const Box& box, Index coordinate) const;
  static std::optional<double> lowest_parabola(const Line& line, double least_gain, double gap);
  static std::optional<double> easiest_interval(const Line& line, double gap);
  double rise_of(Score score) const;
  void plan_sweep(const Box& box, const Space& space);
  void read_sweep();
  void read_combination();
  void shift_line(const Move& move);

  Index most_samples_ = 0;
  Index most_moves_ = 0;

  Phase phase_ = Phase::kFinished;
  Run run_;
  ScoreScale scale_;  // the run's scores are kept in it
  Point x_;
  std::vector<Line> lines_;
  std::vector<Move> moves_;
  Population trials_;
};

}  // namespace skerry
