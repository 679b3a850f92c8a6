#pragma once

#include <vector>

#include "algorithms/parts/searcher.hpp"

namespace skerry {

// Success-history adaptive differential evolution (Tanabe and Fukunaga 2013), a generation at a
// time, on search.population. Its owner decides when the population shrinks.
class Shade {
 public:
  struct Settings {
    Index memory = 6;
    double elite = 0.11;
    double archive = 2.6;
  };

  Shade() = default;
  Shade(Index dimension, Index largest_size, Settings settings);

  void forget();

  // One trial for each member.
  void breed(const Search& search);
  Population& trials() { return trials_; }
  // Once the trials have scores: keeps the good ones, and learns from their F and CR.
  void select(const Search& search);
  // Drops the worst members.
  void shrink(const Search& search, Index size);

  void fields(Archive& archive);

 private:
  struct Control {
    double f;
    double cr;  // in a memory slot, negative means "terminal": always 0
  };

  Control draw_control(Random& random) const;
  Index archive_limit(Index size) const;
  void retire(const Search& search, ConstRow parent);

  Settings settings_;
  std::vector<Control> memory_;
  Index next_slot_ = 0;
  Points retired_;
  Population trials_;
  std::vector<Control> controls_;
  std::vector<Index> order_;
};

}  // namespace skerry
