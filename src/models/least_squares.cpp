#include "models/least_squares.hpp"

#include <algorithm>
#include <cmath>

#include "numerics/dense.hpp"

namespace skerry {
namespace {

constexpr Index kCasesAtOnce = 768;  // few enough to stay in the cache

}  // namespace

LeastSquares::LeastSquares(Index features, std::span<const double> y, bool constant)
    : features_(features), beta_(1, features + static_cast<Index>(constant)) {
  const Index cases = std::ssize(y);
  rows_ = Matrix(unknowns() + 1, cases);
  products_ = Matrix(unknowns() + 1, unknowns() + 1);
  factor_ = Matrix(unknowns(), unknowns());
  whitened_ = Matrix(unknowns(), std::min(cases, kCasesAtOnce));
  residuals_ = Matrix(2, cases);
  if (constant) std::ranges::fill(rows_.row(features), 1.0);
  std::ranges::copy(y, rows_.row(unknowns()).begin());
}

void LeastSquares::form_products(Index changed) {
  const Tile products = products_.all().band(0, formed_ ? changed : products_.rows());
  formed_ = true;
  dense::zero_padding(rows_);
  dense::fill(products, 0.0);
  for (Index first = 0; first < rows_.columns(); first += kCasesAtOnce) {
    const Tile some = rows_.all().strip(first, std::min(kCasesAtOnce, rows_.columns() - first));
    dense::add_row_products(products, some.band(0, products.rows), some, dense::Shape::kUpper);
  }
}

bool LeastSquares::solve(double penalty) {
  const Index n = unknowns();
  copy(products_.all().part(0, 0, n, n), factor_);
  for (Index j = 0; j < features_; ++j) factor_(j, j) += penalty * rows_.columns();
  if (!dense::factor(factor_)) return false;
  for (Index j = 0; j < n; ++j) beta_(0, j) = products_(j, n);
  dense::solve_factored(factor_, beta_);
  return true;
}

void LeastSquares::form_residuals(Index first, Index count) {
  const Tile out = residuals_.all().part(0, first, 1, count);
  copy(rows_.all().part(unknowns(), first, 1, count), out);
  dense::multiply(out, dense::Into::kSubtract, dense::Left::plain(beta_),
                  rows_.all().part(0, first, unknowns(), count));
}

std::span<const double> LeastSquares::residuals() {
  form_residuals(0, rows_.columns());
  return residuals_.row(0);
}

// e / (1 - h), where the leverage h is the squared length of the case's whitened features.
std::span<const double> LeastSquares::left_out_residuals() {
  for (Index first = 0; first < rows_.columns(); first += kCasesAtOnce) {
    const Index count = std::min(kCasesAtOnce, rows_.columns() - first);
    const Tile some = whitened_.all().strip(0, count);
    copy(rows_.all().part(0, first, unknowns(), count), some);
    form_residuals(first, count);
    dense::solve_transposed(factor_, some);
    dense::column_squares(some, residuals_.all().part(1, first, 1, count));
  }
  Pack* errors = residuals_.packs(0);
  for (Index s = 0; s < residuals_.packs(); ++s) {
    const Pack rest = 1.0 - residuals_.packs(1)[s];
    errors[s] = xsimd::select(rest > Pack(1e-10), errors[s] / rest, Pack(kInfinity));
  }
  return residuals_.row(0);
}

double root_mean_square(std::span<const double> values) {
  return std::sqrt(dense::dot(values, values) / std::ssize(values));
}

}  // namespace skerry
