#pragma once

#include <span>
#include <vector>

#include "numerics/matrix.hpp"

namespace skerry {

// Cases to learn from, in time or file order. Cases run along the rows of `x`, so that one vector
// instruction treats several, and each alike.
struct Samples {
  Matrix x;                    // x(input, case)
  std::vector<double> y;       // the target
  std::vector<Index> numbers;  // each case's row in its table, from 1

  Index size() const { return std::ssize(y); }
  Index inputs() const { return x.rows(); }

  Samples pick(std::span<const Index> cases) const;
  // At most `most` cases, evenly spaced.
  Samples thinned(Index most) const;
  // Those, and the cases at each input's extremes, so that the inputs scale as before.
  Samples thinned_within_range(Index most) const;

  void fields(Archive& archive);
};

template <class T>
std::vector<T> pick(const std::vector<T>& values, std::span<const Index> chosen) {
  std::vector<T> picked;
  picked.reserve(chosen.size());
  for (const Index i : chosen) picked.push_back(values[i]);
  return picked;
}

// The cases of x(input, case) that hold a NaN.
std::vector<Index> cases_with_gaps(ConstTile x);

// Up to `most` of 0 .. count - 1, evenly spaced.
std::vector<Index> evenly_spaced(Index count, Index most);
inline std::vector<Index> indices(Index count) { return evenly_spaced(count, count); }

}  // namespace skerry
