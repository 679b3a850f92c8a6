#pragma once

#include <vector>

#include "algorithms/swarm.hpp"

namespace skerry {

// What GA and IAGA have in common: binary tournaments, blend crossover, a mutation that narrows as
// the run goes on, and one elite. They differ in how they set the rates.
class Genetic : public Algorithm {
 public:
  void declare(Parameters& parameters) override;
  void prepare(const Search& search) override;
  void step(const Search& search) override;

 protected:
  // Sets, for each member, the chance that it is crossed when it is the better parent, and how many
  // genes mutate in its child on average.
  virtual void set_rates(const Search& search, Row crossover, Row mutations) = 0;

  double mutations_ = 1.0;

 private:
  void select(const Search& search);
  void cross(const Search& search);
  void swap_blocks(ConstRow p, ConstRow q, double crossed, ConstRow r, Index child);
  void mutate(const Search& search);
  void draw_mutations(const Search& search, double chance);
  void succeed(Population& members);

  Variant variant_;
  double narrowing_ = 5.0;
  Index block_ = 0;

  Population children_;
  std::vector<Index> parents_;  // of each child, and a mate for an odd last one
  Points rates_;                // a coordinate for each member
  Points picks_;                // a coordinate for each child
  Points events_;               // a coordinate for each of the next few mutations
  Draws draws_;
};

}  // namespace skerry
