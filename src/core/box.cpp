#include "skerry/core/box.hpp"

#include <algorithm>

#include "skerry/core/random.hpp"

namespace skerry {

Box::Box(std::span<const double> lower, std::span<const double> upper,
         std::span<const double> grain)
    : rows_(std::ssize(lower), 5) {
  for (Index i = 0; i < dimension(); ++i) {
    rows_[0](i) = lower[i];
    rows_[1](i) = upper[i];
    rows_[2](i) = upper[i] - lower[i];
    rows_[3](i) = std::min(1.0 / rows_[2](i), std::numeric_limits<double>::max());
    rows_[4](i) = grain.empty() ? 0.0 : grain[i];
  }
}

void Box::from_unit(ConstRow unit, Row x) const {
  assign_clamped(x,
                 [unit, low = lower(), w = width()](Index j) { return low[j] + unit[j] * w[j]; });
}

void Box::sample(Random& random, Row x) const {
  random.fill_uniform(x);
  from_unit(x, x);
}

void Box::sample(Random& random, Points& x) const {
  for (Index i = 0; i < x.size(); ++i) sample(random, x[i]);
}

}  // namespace skerry
