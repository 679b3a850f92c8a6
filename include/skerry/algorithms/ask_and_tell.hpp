#pragma once

#include "skerry/algorithms/algorithm.hpp"

namespace skerry {

// A search that can hand out points at any time and take their answers in any order, so that no
// evaluation waits for another. Its population is the number of points that it should expect to
// have out at once.
class AskAndTell : public Algorithm {
 public:
  // Fills the batch with at most `most` points of the box, however many are still out, and with
  // none only if no untried point is left. They have the ids from `first_id` on.
  virtual void ask(const Search& search, Index first_id, Index most, Population& batch) = 0;

  // The scores of the points with the ids from `first_id` on. search.evaluator has the constraint
  // values of this batch.
  virtual void tell(const Search& search, Index first_id, const Population& batch) = 0;

  // A point that it did not choose is out under this id, and will be told like its own.
  virtual void expect(Index id, ConstRow x) = 0;

  // An evaluation that it did not ask for: a starting point, or one that was made earlier. It may
  // come at any time after `prepare`, and may have failed.
  virtual void tell_known(const Search& search, ConstRow x, Score f,
                          std::span<const double> constraints) = 0;

  // The point with this id will not be evaluated.
  virtual void withdraw(const Search& search, Index id) = 0;

  void prepare(const Search& search) override;
  // In lockstep: the first round, then each generation's points in rounds as wide as the
  // population.
  void start(const Search& search) override;
  void step(const Search& search) override;

 protected:
  Index width_ = 1;  // the population that was asked for
  Population batch_;

 private:
  Index points_as_journalled(const Search& search) const;
  void replay_journal(const Search& search);
  void play_rounds(const Search& search, Index points);
};

}  // namespace skerry
