#include "models/kernel.hpp"

#include <algorithm>
#include <cmath>

#include "models/warp.hpp"
#include "skerry/core/errors.hpp"

namespace skerry {

using dense::Into;
using dense::Left;

Matrix Embedding::warped(ConstTile x) const {
  Matrix z(x.rows, x.columns);
  for (Index j = 0; j < x.rows; ++j) {
    Warp{knots.row(j), slopes.row(j)}.apply(x.band(j, 1), z.all().band(j, 1));
  }
  dense::zero_padding(z);
  return z;
}

Matrix Embedding::mixed(const Matrix& warped) const {
  if (mixing.rows() == 0) return warped;
  Matrix z(mixing.rows(), warped.columns());
  dense::multiply(z, Into::kSet, Left::plain(mixing), warped);
  return z;
}

void check_kernel_frame(const Term& term, Index inputs) {
  term.shaped("knots", inputs, kKnots);
  term.shaped("slopes", inputs, kKnots);
  if (term["mixing"].rows() > 0) term.shaped("mixing", inputs, inputs);
  term.shaped("target", 2, kKnots);
  term.shaped("scatter", 1, 1);
  const double kernel = term.shaped("kernel", 1, 1)(0, 0);
  if (kernel != 0.0 && kernel != 1.0 && kernel != 2.0) refuse("kernel {} is unknown", kernel);
}

Embedding embedding_of(const Term& term) { return {term["knots"], term["slopes"], term["mixing"]}; }

void check_kernel(const Term& term, Index inputs) {
  check_kernel_frame(term, inputs);
  term.shaped("alpha", 1, term.shaped("centres", inputs + 2, -1).columns());
  term.shaped("bias", 1, 1);
}

void predict_kernel(const Term& term, ConstTile x, Tile out) {
  constexpr Index kCentresAtOnce = 64;
  const Matrix cases = right_form(embedding_of(term)(x));
  const ConstTile centres = term["centres"];
  const std::span<const double> alpha = term["alpha"].row(0);
  const auto kernel = static_cast<Kernel>(term["kernel"](0, 0));
  Matrix k(kCentresAtOnce, x.columns);
  dense::fill(out, term["bias"](0, 0));
  for (Index first = 0; first < centres.columns; first += kCentresAtOnce) {
    const Tile some = k.all().band(0, std::min(kCentresAtOnce, centres.columns - first));
    kernel_matrix(kernel, centres.strip(first, some.rows), cases, some);
    dense::multiply(out, Into::kAdd, Left::row(alpha.subspan(first)), some);
  }
  unwarp_target(term, out);
}

// The mean of the target rather than its median: Gauss-Hermite's three points over the scatter.
void unwarp_target(const Term& term, Tile out) {
  const Warp target{term["target"].row(0), term["target"].row(1)};
  const double reach = std::sqrt(3.0) * term["scatter"](0, 0);
  for (Index s = 0; s < out.columns; ++s) {
    const double z = out(0, s);
    const double median = target.inverse(z);
    out(0, s) = median + (target.inverse(z - reach) + target.inverse(z + reach) - 2 * median) / 6;
  }
}

}  // namespace skerry
