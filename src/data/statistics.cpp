#include "data/statistics.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <numeric>

#include "skerry/core/random.hpp"

namespace skerry {

std::vector<double> without_gaps(std::span<const double> values) {
  std::vector<double> known(values.begin(), values.end());
  std::erase_if(known, [](double value) { return std::isnan(value); });
  return known;
}

// Summing differences from the first value makes the mean of a constant exact.
double mean(std::span<const double> values) {
  double sum = 0.0;
  for (const double value : values) sum += value - values[0];
  return values[0] + sum / std::ssize(values);
}

double deviation(std::span<const double> values) {
  const double centre = mean(values);
  double squares = 0.0;
  for (const double value : values) squares += (value - centre) * (value - centre);
  return std::sqrt(squares / std::ssize(values));
}

double correlation(std::span<const double> a, std::span<const double> b) {
  const double centre_a = mean(a);
  const double centre_b = mean(b);
  double products = 0.0;
  for (std::size_t s = 0; s < a.size(); ++s) products += (a[s] - centre_a) * (b[s] - centre_b);
  return products / std::ssize(a) / deviation(a) / deviation(b);
}

std::vector<double> quantiles(std::span<const double> values, std::span<const double> shares) {
  std::vector<double> partly_sorted(values.begin(), values.end());
  std::vector<double> found;
  for (const double share : shares) {
    const auto place = partly_sorted.begin() + std::lround(share * (std::ssize(values) - 1));
    std::ranges::nth_element(partly_sorted, place);
    found.push_back(*place);
  }
  return found;
}

double quantile(std::span<const double> values, double share) {
  return quantiles(values, {&share, 1})[0];
}

double neighbour_correlation(std::span<const double> values) {
  if (deviation(values) == 0.0) return 0.0;
  const Index count = std::ssize(values);
  const std::vector<Index> order = ascending_order(values);
  std::vector<double> ranks(count);
  for (Index i = 0; i < count; ++i) ranks[order[i]] = i - 0.5 * (count - 1);
  return std::inner_product(ranks.begin() + 1, ranks.end(), ranks.begin(), 0.0) /
         std::inner_product(ranks.begin(), ranks.end(), ranks.begin(), 0.0);
}

std::uint64_t mix_numbers(std::uint64_t sum, std::span<const double> values) {
  for (const double value : values) sum = mix(sum, std::bit_cast<std::uint64_t>(value));
  return sum;
}

std::vector<Index> ascending_order(std::span<const double> values) {
  std::vector<Index> order(values.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, {}, [values](Index i) { return values[i]; });
  return order;
}

std::vector<Index> random_order(Index count, std::uint64_t seed) {
  Random random(seed);
  std::vector<double> keys(count);
  for (double& key : keys) key = random.uniform();
  return ascending_order(keys);
}

}  // namespace skerry
