#pragma once

#include "skerry/algorithms/algorithm.hpp"

namespace skerry {

// A search that can hand out points at any time and take their answers in any order, so that no
// evaluation waits for another. Its population is the number of points that it should expect to
// have out at once. That many uniform points, and the user's starting points, come first: their
// answers arrive as migrants.
class AskAndTell : public Algorithm {
 public:
  // Fills the batch with at least one point of the box and at most `most`, however many are still
  // out. They have the ids from `first_id` on.
  virtual void ask(const Search& search, Index first_id, Index most, Population& batch) = 0;

  // The scores of the points with the ids from `first_id` on. search.evaluator has the constraint
  // values of this batch.
  virtual void tell(const Search& search, Index first_id, const Population& batch) = 0;

  void prepare(const Search& search) override;
  // In lockstep: a generation's points, in rounds as wide as the population.
  void step(const Search& search) override;

 protected:
  Index width_ = 1;  // the population that was asked for
  Population batch_;
};

}  // namespace skerry
