#include "models/kernel.hpp"

#include <algorithm>
#include <cmath>

#include "core/exponential.hpp"
#include "models/warp.hpp"
#include "skerry/core/errors.hpp"

namespace skerry {
namespace {

using dense::Into;
using dense::Left;

struct Shaped {
  Pack value;
  Pack derivative;
};

template <Kernel Kind>
Shaped profile(Pack square) {
  if constexpr (Kind == Kernel::kRbf) {
    const Pack k = exp_minus(0.5 * square);
    return {k, -0.5 * k};
  } else if constexpr (Kind == Kernel::kMatern) {
    const Pack r = xsimd::sqrt(xsimd::max(3.0 * square, Pack(0.0)));
    const Pack decay = exp_minus(r);
    return {xsimd::fma(r, decay, decay), -1.5 * decay};
  } else {
    // The tip is rounded off, so that the derivative stays finite between copies of a case.
    constexpr double kTip = 1e-3;
    const Pack r = xsimd::sqrt(xsimd::max(square, Pack(0.0)) + kTip * kTip);
    const Pack k = exp_minus(r - kTip);
    return {k, -0.5 * k / r};
  }
}

template <Kernel Kind>
void apply_profile(Tile k, Tile derivative) {
  const Index packs = k.packs();
  for (Index i = 0; i < k.rows; ++i) {
    Pack* row = k.packs(i);
    if (derivative.rows == 0) {
#pragma GCC unroll 2
      for (Index j = 0; j < packs; ++j) row[j] = profile<Kind>(row[j]).value;
      continue;
    }
    for (Index j = 0; j < packs; ++j) {
      const Shaped shaped = profile<Kind>(row[j]);
      row[j] = shaped.value;
      derivative.packs(i)[j] = shaped.derivative;
    }
  }
}

}  // namespace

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

Matrix right_form(const Matrix& z) {
  Matrix form(z.rows() + 2, z.columns());
  copy(z, form);
  dense::column_squares(z, form.all().band(z.rows(), 1));
  std::ranges::fill(form.row(z.rows() + 1), 1.0);
  return form;
}

Matrix left_form(const Matrix& z) {
  Matrix form = right_form(z);
  for (Index j = 0; j < z.rows(); ++j) {
    for (double& value : form.row(j)) value *= -2.0;
  }
  std::ranges::swap_ranges(form.row(z.rows()), form.row(z.rows() + 1));
  return form;
}

void kernel_matrix(Kernel kernel, ConstTile left, ConstTile right, Tile k, dense::Shape shape,
                   Tile derivative) {
  constexpr std::array kProfiles{apply_profile<Kernel::kRbf>, apply_profile<Kernel::kMatern>,
                                 apply_profile<Kernel::kExponential>};
  // A band at a time, so that the distances are still in the cache when they are used.
  for (Index i = 0; i < k.rows; i += kLine) {
    const Index height = std::min(kLine, k.rows - i);
    const Index first = shape == dense::Shape::kUpper ? i : 0;
    const Index width = k.columns - first;
    const Tile band = k.part(i, first, height, width);
    dense::multiply(band, Into::kSet, Left::transposed(left.strip(i, height)),
                    right.strip(first, width));
    kProfiles[static_cast<int>(kernel)](
        band, derivative.rows > 0 ? derivative.part(i, first, height, width) : derivative);
  }
}

void check_kernel(const Term& term, Index inputs) {
  term.shaped("knots", inputs, kKnots);
  term.shaped("slopes", inputs, kKnots);
  if (term["mixing"].rows() > 0) term.shaped("mixing", inputs, inputs);
  term.shaped("alpha", 1, term.shaped("centres", inputs + 2, -1).columns());
  term.shaped("target", 2, kKnots);
  term.shaped("bias", 1, 1);
  term.shaped("scatter", 1, 1);
  const double kernel = term.shaped("kernel", 1, 1)(0, 0);
  if (kernel != 0.0 && kernel != 1.0 && kernel != 2.0) refuse("kernel {} is unknown", kernel);
}

void predict_kernel(const Term& term, ConstTile x, Tile out) {
  constexpr Index kCentresAtOnce = 64;
  const Matrix cases = right_form(Embedding{term["knots"], term["slopes"], term["mixing"]}(x));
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

  // The mean of the target rather than its median: Gauss-Hermite's three points over the scatter.
  const Warp target{term["target"].row(0), term["target"].row(1)};
  const double reach = std::sqrt(3.0) * term["scatter"](0, 0);
  for (Index s = 0; s < x.columns; ++s) {
    const double z = out(0, s);
    const double median = target.inverse(z);
    out(0, s) = median + (target.inverse(z - reach) + target.inverse(z + reach) - 2 * median) / 6;
  }
}

}  // namespace skerry
