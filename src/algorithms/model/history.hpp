#pragma once

#include <map>
#include <optional>
#include <unordered_map>

#include "skerry/core/population.hpp"
#include "skerry/core/problem.hpp"
#include "skerry/core/random.hpp"

namespace skerry {

// Every point that a search has evaluated or is waiting for, whoever proposed it. Points of the box
// that the objective cannot tell apart count as one.
class EvaluationHistory {
 public:
  EvaluationHistory() = default;
  explicit EvaluationHistory(const Problem& problem);

  // The one way in for an evaluation, which may have failed. Returns its index.
  Index add(ConstRow x, Score f, std::span<const double> constraints);
  Index size() const { return points_.size(); }
  ConstRow point(Index i) const { return points_.x[i]; }
  Score score(Index i) const { return points_.f[i]; }
  std::span<const double> constraints(Index i) const;

  void add_pending(Index id, ConstRow x);
  void remove_pending(Index id);
  const std::map<Index, Point>& pending() const { return pending_; }

  // The index of the point's evaluation, and the id under which it is pending.
  std::optional<Index> find(ConstRow x) const;
  std::optional<Index> find_pending(ConstRow x) const;
  bool tried(ConstRow x) const { return find(x) || find_pending(x); }
  // Whether the space is finite, and every point of it is evaluated.
  bool complete() const { return static_cast<double>(evaluated_.size()) >= allowed_; }
  // Replaces x by an untried point, a near one if it can. False if there is none.
  bool move_to_untried(const Box& box, Random& random, Row x);

  // The problem's, or null. A proposal must keep them before it is looked up.
  const Rules* rules() const { return rules_; }
  void keep_rules(Row x) const;

  // Moves each discrete coordinate to the middle of its cell.
  void snap(Row x) const;
  std::uint64_t key(ConstRow x) const;

  // Whether it holds as much as it should, about 64 MB.
  bool full() const;
  // Forgets the evaluations.
  void clear();

  void fields(Archive& archive);

 private:
  bool next_in_order(Row x);
  bool write_allowed(Index number, Row x) const;

  const Space* space_ = nullptr;
  const Rules* rules_ = nullptr;
  Index constraint_count_ = 0;
  std::vector<bool> discrete_;
  double possible_ = kInfinity;  // distinct points
  double allowed_ = kInfinity;   // of those, the ones that keep the rules

  Population points_;
  std::vector<double> constraints_;
  std::unordered_map<std::uint64_t, Index> evaluated_;
  std::map<Index, Point> pending_;  // none between steps, so they are not saved
  std::unordered_map<std::uint64_t, Index> pending_ids_;
  Index enumerated_ = 0;  // this many of a finite space's first points are known to be evaluated
};

}  // namespace skerry
