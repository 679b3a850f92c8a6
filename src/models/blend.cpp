#include "models/blend.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "numerics/dense.hpp"

namespace skerry {
namespace {

constexpr double kLeastWeight = 0.02;  // below this a candidate is not worth storing

// The sums of products of the candidates' errors.
Matrix error_products(const CandidatePredictions& by_candidate, std::span<const double> y,
                      std::span<const Index> cases) {
  Matrix errors(std::ssize(by_candidate), std::ssize(cases));
  for (Index c = 0; c < errors.rows(); ++c) {
    for (Index s = 0; s < errors.columns(); ++s) {
      errors(c, s) = by_candidate[c][cases[s]] - y[cases[s]];
    }
  }
  Matrix products(errors.rows(), errors.rows());
  dense::add_row_products(products, errors, errors);
  return products;
}

// Minimises w' G w over the simplex, by moving weight between one pair at a time.
void descend_on_simplex(const Matrix& g, std::vector<double>& w) {
  for (int sweep = 0; sweep < 500; ++sweep) {
    for (Index a = 0; a < g.rows(); ++a) {
      for (Index b = 0; b < a; ++b) {
        const double curvature = g(a, a) + g(b, b) - 2.0 * g(a, b);
        if (!(curvature > 0.0)) continue;
        const double pull = dense::dot(g.row(b), w) - dense::dot(g.row(a), w);
        const double moved = std::clamp(pull / curvature, -w[a], w[b]);
        w[a] += moved;
        w[b] -= moved;
      }
    }
  }
}

}  // namespace

std::vector<double> weigh(const CandidatePredictions& by_candidate, std::span<const double> y,
                          std::span<const Index> cases, Mixing mixing, bool serial) {
  const Index count = std::ssize(by_candidate);
  Matrix products = error_products(by_candidate, y, cases);
  Index best = 0;
  for (Index c = 1; c < count; ++c) {
    if (products(c, c) < products(best, best)) best = c;
  }
  std::vector<double> weights(count, 1.0 / count);
  if (mixing == Mixing::kAverage && cases.empty()) return weights;
  std::ranges::fill(weights, 0.0);
  weights[best] = 1.0;
  if (mixing == Mixing::kChoose) return weights;

  const double doubt = products(best, best) * (5.0 / std::ssize(cases) + (serial ? 0.05 : 0.0));
  for (Index c = 0; c < count; ++c) products(c, c) += doubt;
  descend_on_simplex(products, weights);
  std::ranges::replace_if(
      weights, [](double weight) { return weight < kLeastWeight; }, 0.0);
  const double total = std::accumulate(weights.begin(), weights.end(), 0.0);
  for (double& weight : weights) weight /= total;
  return weights;
}

Blend blend(const CandidatePredictions& by_candidate, std::span<const double> weights) {
  const std::size_t count =
      by_candidate[std::ranges::max_element(weights) - weights.begin()].size();
  Blend result{std::vector(count, 0.0), std::vector(count, 0.0)};
  for (std::size_t s = 0; s < count; ++s) {
    double value = 0.0;
    double variance = 0.0;
    for (std::size_t c = 0; c < weights.size(); ++c) {
      if (weights[c] > 0.0) value = std::fma(weights[c], by_candidate[c][s], value);
    }
    for (std::size_t c = 0; c < weights.size(); ++c) {
      if (weights[c] > 0.0) variance += weights[c] * std::pow(by_candidate[c][s] - value, 2);
    }
    result.values[s] = value;
    result.spreads[s] = std::sqrt(variance);
  }
  return result;
}

}  // namespace skerry
