#pragma once

#include <algorithm>

#include "algorithms/variant.hpp"

namespace skerry {

// Fresh uniform numbers in rows as long as a point, drawn a few kilobytes ahead: in long runs, yet
// still in the cache when used.
class Draws {
 public:
  Draws() = default;
  Draws(Index dimension, Index rows_each)
      : rows_each_(rows_each),
        ahead_(std::max<Index>(1, 1024 / (rows_each * padded(dimension)))),
        rows_(dimension, ahead_ * rows_each) {}

  // Calls use(i, rows) for each i below `count`, with `rows_each` rows of its own.
  // shape(row) may first turn all the numbers of a run, seen as one row, into others.
  template <class Use, class Shape = decltype([](Row) {})>
  [[gnu::always_inline]] void each(Random& random, Index count, Use use, Shape shape = {}) {
    const PointsView rows = rows_;
    for (Index first = 0; first < count; first += ahead_) {
      const Index drawn = std::min(ahead_, count - first);
      const Row run(rows_.data(), drawn * rows_each_ * rows.stride());
      random.fill_coarse(run);
      shape(run);
      for (Index i = 0; i < drawn; ++i) use(first + i, rows.slice(i * rows_each_, rows_each_));
    }
  }

 private:
  Index rows_each_ = 1;
  Index ahead_ = 1;
  Points rows_;
};

// Uniform whole numbers in 0 .. n - 1, from uniform numbers in [0, 1).
inline Pack whole_below(Index n, Pack u) { return xsimd::floor(u * static_cast<double>(n)); }

// Renumbers k so that it passes over `taken`.
inline Pack skipping(Pack k, Pack taken) { return xsimd::select(k >= taken, k + 1.0, k); }

// A method whose members carry state of their own, which a first member gets as a migrant does.
class Swarm : public Algorithm {
 public:
  void start(const Search& search) override {
    populate(search);
    for (Index i = 0; i < search.population.size(); ++i) on_arrival(search, i);
  }

 protected:
  virtual void populate(const Search& search) { Algorithm::start(search); }

  Variant variant_;
};

}  // namespace skerry
