#pragma once

#include <span>
#include <vector>

#include "skerry/core/problem.hpp"
#include "skerry/core/score.hpp"

namespace skerry {

// A new best score, reached after this many evaluations.
struct Improvement {
  Index evaluations;
  Score score;
};

// Appends to a history that keeps only the last improvement within each 0.4% of the evaluation
// count, and so holds at most 256 rows for each doubling of the count.
void append_thinned(std::vector<Improvement>& history, Improvement improvement);

// One point's score, from its objective and constraints.
Score score_outputs(const Problem& problem, const double* outputs);

// An island's only way to the objective. It owns the budget, the best point, the history, integers,
// rules, constraints, the sense and failures, so that no algorithm repeats them.
class Evaluator {
 public:
  Evaluator(const Problem& problem, Executor& executor, std::uint64_t stream, Index budget);

  // Scores the points, which lie in the problem's box. Those past the budget or the deadline are
  // not evaluated, not counted, and get the failed score.
  void evaluate(const PointsView& x, std::span<Score> f);

  // Counts an evaluation that was made before, with these outputs, as a batch of one.
  Score replay(ConstRow x, std::span<const double> outputs);

  // Takes note of an evaluation from before the run, as a batch of one that is not counted.
  Score take_known(ConstRow x, std::span<const double> outputs);

  // Moves the first `count` points to where they keep the problem's rules. `evaluate` does that to
  // a copy in any case, but a search does better if it knows.
  void repair(Points& x, Index count) const;

  // The constraint values of point i of the latest batch, valid unless it failed: inequalities as
  // given, then equalities with their sign.
  std::span<const double> constraints(Index i) const;

  // Sizes the buffers, so that batches up to this size allocate nothing.
  void reserve(Index batch_size);
  // How many of its points are evaluated at once, for counting rounds.
  void set_round_size(Index points) { round_size_ = points; }
  void set_deadline(double deadline) { deadline_ = deadline; }

  const Problem& problem() const { return problem_; }
  std::span<const PastEvaluation> past() const { return executor_.past(); }
  Index budget() const { return budget_; }
  Index evaluations() const { return evaluations_; }
  Index failures() const { return failures_; }
  // The times that it waited for answers.
  Index rounds() const { return round_size_ > 1 ? rounds_ : evaluations_; }
  bool spent() const { return evaluations_ >= budget_ || timed_out_; }

  Score best_score() const { return best_score_; }
  ConstRow best_point() const { return *best_point_; }
  const std::vector<double>& best_constraints() const { return best_constraints_; }
  const std::vector<double>& best_responses() const { return best_responses_; }

  // The improvements since the caller last emptied this.
  std::vector<Improvement>& improvements() { return improvements_; }

  void fields(Archive& archive);

 private:
  void evaluate_allowed(const PointsView& x, std::span<Score> f);
  void note_best(ConstRow x, Score f, Index slot);
  PointsView decode(const PointsView& x);
  template <class ScoreOf>
  void record(const PointsView& x, std::span<Score> f, Index count, ScoreOf score_of);

  const Problem& problem_;
  Executor& executor_;
  std::uint64_t stream_;
  Index budget_;
  Index width_;
  double deadline_ = kInfinity;
  bool timed_out_ = false;

  Index evaluations_ = 0;
  Index failures_ = 0;
  Index round_size_ = 1;
  Index rounds_ = 0;
  Score best_score_;
  Point best_point_;
  std::vector<double> best_constraints_;
  std::vector<double> best_responses_;
  std::vector<Improvement> improvements_;

  Points repaired_;
  Points decoded_;
  std::vector<double> outputs_;
  std::vector<Index> numbers_;
};

}  // namespace skerry
