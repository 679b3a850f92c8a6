#pragma once

#include <unordered_set>

#include "algorithms/model/trust_region.hpp"
#include "skerry/algorithms/search.hpp"

namespace skerry {

// Chooses the untried points that a fitted model most wants evaluated: its own minima first, and
// then the best of many random candidates around them.
class BatchPlanner {
 public:
  // Lengths are in the model's frame.
  struct Region {
    ConstRow centre;
    double radius;
    double spread;  // of the model's data
    double best;    // the warped value to beat; infinite if no feasible point is known
  };

  BatchPlanner(const Tuning& tuning, const Search& search, const EvaluationHistory& history,
               const LocalModel& model, Region region);

  // At most `count` points.
  Points plan(Index count);

 private:
  std::vector<double> margins_at(ConstRow x, double deviations) const;
  Point minimum_from(ConstRow start, double radius, std::span<const double> margins) const;
  void add_minima(Index count);
  void add_discrete_variants(Index count, Points& candidates);
  void add_random_candidates(Index count, Points& candidates);
  bool mutate(Row x);
  double distance(ConstRow a, ConstRow b) const;
  void keep_if_new(Row x, Points& kept);
  void choose(Index count);

  const Tuning& tuning_;
  const Search& search_;
  const Space& space_;
  const EvaluationHistory& history_;
  const LocalModel& model_;
  Region region_;
  std::vector<Index> discrete_;  // coordinates
  TrustRegion ordered_;
  TrustRegion continuous_;

  Point relaxed_;  // the least predicted value, with whole numbers not yet rounded
  std::vector<double> margins_;
  Points chosen_;
  std::unordered_set<std::uint64_t> seen_;
};

}  // namespace skerry
