#pragma once

#include <span>

#include "skerry/algorithms/search.hpp"
#include "skerry/core/archive.hpp"

namespace skerry {

// A search that leaves the evaluating to its owner, who may split its trials over several batches
// or put those of several searches into one.
class Searcher {
 public:
  virtual ~Searcher() = default;

  // Fills trials() with at least one point of the box.
  virtual void ask(const Search& search) = 0;
  virtual Population& trials() = 0;
  // The constraint values of a trial that did not fail.
  virtual void note_constraints(Index /*trial*/, std::span<const double> /*values*/) {}
  // Every trial now has its score.
  virtual void tell(const Search& search) = 0;

  // Whether the present run has nothing more to give.
  virtual bool finished() const = 0;
  // Whether the run has settled so far that it cannot hope to match this score.
  virtual bool outclassed_by(Score /*rival*/) const { return false; }

  virtual void fields(Archive& archive) = 0;

  // One round, with the trials as one batch.
  void advance(const Search& search) {
    ask(search);
    search.evaluate(trials());
    for (Index i = 0; i < trials().size() && search.evaluator.problem().constraints() > 0; ++i) {
      if (!trials().f[i].failed()) note_constraints(i, search.evaluator.constraints(i));
    }
    tell(search);
  }
};

// Makes room for `size` members, so that growing to it later allocates nothing.
template <class Rows>
void reserve_rows(Rows& rows, Index size) {
  const Index before = rows.size();
  rows.resize(std::max(size, before));
  rows.resize(before);
}

}  // namespace skerry
