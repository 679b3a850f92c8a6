// Coordinate descent along a path of falling penalties (Friedman, Hastie and Tibshirani 2010).
#include "models/lasso.hpp"

#include <algorithm>
#include <cmath>
#include <functional>

#include "numerics/dense.hpp"

namespace skerry {
namespace {

constexpr Index kBlocks = 5;
constexpr Index kPenalties = 24;
constexpr double kFall = 0.75;  // from one penalty to the next
constexpr int kMostSweeps = 200;

// The sums of products of the features and, last, of y, over the cases that `wanted` accepts.
template <class Wanted>
Matrix products_of(const Matrix& x, std::span<const double> y, Wanted wanted) {
  Matrix rows(x.rows() + 1, x.columns());
  for (Index j = 0; j < rows.rows(); ++j) {
    const std::span<const double> values = j < x.rows() ? x.row(j) : y;
    for (Index s = 0; s < x.columns(); ++s) rows(j, s) = wanted(s) ? values[s] : 0.0;
  }
  Matrix products(rows.rows(), rows.rows());
  dense::add_row_products(products, rows, rows);
  return products;
}

// The weights end with -1 for y, so that products . weights is the gradient of the squared error.
void descend(const Matrix& products, double penalty, std::vector<double>& weights) {
  for (int sweep = 0; sweep < kMostSweeps; ++sweep) {
    double largest_move = 0.0;
    for (Index j = 0; j + 1 < products.rows(); ++j) {
      if (products(j, j) == 0.0) continue;
      const double pull = products(j, j) * weights[j] - dense::dot(products.row(j), weights);
      const double weight =
          std::copysign(std::max(0.0, std::abs(pull) - penalty), pull) / products(j, j);
      largest_move = std::max(largest_move, std::abs(weight - weights[j]));
      weights[j] = weight;
    }
    if (largest_move < 1e-4) return;
  }
}

}  // namespace

std::vector<double> lasso_weights(const Matrix& x, std::span<const double> y) {
  std::vector<double> none(x.rows() + 1);
  none.back() = -1.0;
  // A penalty of 1 for each case leaves every weight at zero.
  const auto penalty = [&x](Index step) { return x.columns() * std::pow(kFall, step); };

  std::vector<double> errors(kPenalties);
  for (Index block = 0; block < kBlocks; ++block) {
    const auto is_held_out = [&](Index s) { return s * kBlocks / x.columns() == block; };
    const Matrix learnt = products_of(x, y, std::not_fn(is_held_out));
    const Matrix held_out = products_of(x, y, is_held_out);
    std::vector<double> weights = none;
    for (Index step = 0; step < kPenalties; ++step) {
      descend(learnt, penalty(step) * (kBlocks - 1) / kBlocks, weights);
      for (Index j = 0; j < held_out.rows(); ++j) {
        errors[step] += weights[j] * dense::dot(held_out.row(j), weights);
      }
    }
  }
  const Matrix all = products_of(x, y, [](Index) { return true; });
  const Index best = std::ranges::min_element(errors) - errors.begin();
  std::vector<double> weights = none;
  for (Index step = 0; step <= best; ++step) descend(all, penalty(step), weights);
  weights.pop_back();
  return weights;
}

}  // namespace skerry
