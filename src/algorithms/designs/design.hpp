#pragma once

#include "skerry/algorithms/algorithm.hpp"

namespace skerry {

// A design of experiments: a numbered sequence of points that no answer changes. Those that are
// known already or break a rule are passed over. Batches are large, so that ranks seldom wait.
class ExperimentalDesign : public Algorithm {
 public:
  Traits traits(Index dimension) const override;
  void prepare(const Search& search) override;
  void start(const Search& search) override;
  void step(const Search& search) override;
  void take_migrant(const Search& /*search*/, ConstRow /*x*/, Score /*f*/) override {}
  void fields(Archive& archive) override;

 protected:
  // Point `number` in the unit box, or false if the design has ended. Numbers only rise, but for
  // those of a batch that a time limit cut short. `wanted` more points are still to be evaluated.
  virtual bool write(const Search& search, Index number, Index wanted, Row unit) = 0;
  // Whether it may move a point to keep rules that few points keep.
  virtual bool may_move() const { return true; }

  std::uint64_t key_ = 0;  // drawn once, for whatever is random in it
  Index next_ = 0;

 private:
  bool next_point(const Search& search, Index wanted, Row x);

  Population batch_;
  std::vector<Index> numbers_;
  Point decoded_;
};

// Whether the rules allow this point of the box.
bool is_allowed(const Search& search, ConstRow x);

}  // namespace skerry
