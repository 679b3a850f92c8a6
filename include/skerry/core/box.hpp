#pragma once

#include <span>

#include "skerry/core/points.hpp"

namespace skerry {

class Random;

// The bounds that an algorithm searches within. Every width is positive; the padding is [0, 0].
class Box {
 public:
  Box() = default;
  Box(std::span<const double> lower, std::span<const double> upper,
      std::span<const double> grain = {});

  Index dimension() const { return rows_.dimension(); }
  ConstRow lower() const { return rows_[0]; }
  ConstRow upper() const { return rows_[1]; }
  ConstRow width() const { return rows_[2]; }
  ConstRow inverse_width() const { return rows_[3]; }
  // 1 for a coordinate that the evaluator rounds to a whole number, otherwise 0.
  ConstRow grain() const { return rows_[4]; }

  // Sets every pack j of x to formula(j), clamped to the box. A NaN becomes the lower bound.
  template <class Formula>
  [[gnu::always_inline]] void assign_clamped(Row x, Formula formula) const {
    const ConstRow low = lower();
    const ConstRow high = upper();
    x.assign([&](Index j) {
      // Written on the compiler's own vectors, this choice is one instruction.
      const Pack value = formula(j);
      return xsimd::min(Pack(value.data > low[j].data ? value.data : low[j].data), high[j]);
    });
  }

  // Maps a point of the unit box to this one; the two rows may be the same.
  void from_unit(ConstRow unit, Row x) const;

  void sample(Random& random, Row x) const;
  void sample(Random& random, Points& x) const;

 private:
  Points rows_;
};

}  // namespace skerry
