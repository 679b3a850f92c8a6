#pragma once

#include <set>

#include "algorithms/model/local_model.hpp"
#include "skerry/algorithms/search.hpp"

namespace skerry {

// A trust-region search on a local model, in runs. It hands out any number of points at any time.
// A run follows the best point of the whole history until that yields no more; later runs start
// afresh with only their own points, until a better one turns up.
class ModelSearch {
 public:
  // Whether the problem is small enough for a model.
  static bool affordable(const Problem& problem);

  // For a search with `width` points out at once. The history must outlive it.
  ModelSearch(const Tuning& tuning, const Problem& problem, const EvaluationHistory& history,
              Index width);

  // Appends up to `count` untried points to the batch, whose first point has this id.
  void ask(const Search& search, Index first_id, Index count, Population& batch);
  // The history has a new evaluation, whoever asked for it.
  void tell(const Box& box, Index id, Index evaluation);
  void withdraw(Index id) { own_ids_.erase(id); }
  // Forgets what it has learnt, and begins a run from the best point of the history.
  void reset();

  // Whether the best point is of its own finding, and it is still improving it.
  bool leading() const;
  // The evaluation in which it has most trust, or -1.
  Index centre() const { return run_.centre; }

  void fields(Archive& archive);

 private:
  struct Run {
    Index number = 0;
    Index shares_history = 1;
    Index borrowed = 0;  // 1 if its latest leap was to another search's point
    Index outdone = 0;   // 1 if another search made the latest improvement
    Index centre = -1;
    Index planned_centre = -1;  // at the latest plan
    Index answers = 0;          // to its own points, since then
    Index unlearnt = 0;         // evaluations since the model last learnt
    Index fits = 0;
    double patience = 1.0;  // its region shrinks so many times more slowly
    double radius = 0.0;
    double radius_at_gain = 0.0;
    double opening_spread = 0.0;  // around the best point; 0 for the whole box
  };

  bool better(Index a, Index b) const;
  void follow_best();
  void restart(const Search& search);
  void open(const Search& search, Index count);
  void plan(const Search& search, Index count);
  void catch_up(const Box& box, Index count);
  Index missing_from_opening() const;
  void measure_violation_units();
  Index neighbours_wanted(Index count) const;
  void fit(const Box& box, std::span<const Index> near);
  double value_to_beat(const Box& box) const;
  void update_radius(const Box& box);
  std::vector<Index> neighbours(const Box& box, Index count);
  bool converged(std::span<const Index> near) const;
  void centre_on_least_mean(const Box& box, std::span<const Index> near);
  Matrix features_of(const Box& box, std::span<const Index> evaluations) const;
  double spread(const Box& box, std::span<const Index> evaluations) const;

  const Tuning& tuning_;
  const Problem& problem_;
  const EvaluationHistory& history_;
  Index width_;
  LocalModel model_;

  Run run_;
  Index best_ = -1;  // of the history
  std::vector<double> violation_units_;
  std::vector<Index> pool_;  // the evaluations that the run may model
  Points queue_;             // planned points, the next one last
  std::set<Index> own_ids_;  // that are out
};

}  // namespace skerry
