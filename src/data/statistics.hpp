#pragma once

#include <span>
#include <vector>

#include "skerry/core/types.hpp"

namespace skerry {

std::vector<double> without_gaps(std::span<const double> values);

// All of these need at least one value.
double mean(std::span<const double> values);
double deviation(std::span<const double> values);

// NaN if either is constant.
double correlation(std::span<const double> a, std::span<const double> b);

// The values below which these shares of them lie, without interpolation.
std::vector<double> quantiles(std::span<const double> values, std::span<const double> shares);
double quantile(std::span<const double> values, double share);

// The correlation between neighbours' ranks, which a few spikes cannot hide or fake.
double neighbour_correlation(std::span<const double> values);

// Folds the bits of the values into a checksum.
std::uint64_t mix_numbers(std::uint64_t sum, std::span<const double> values);

// The indices of the values, smallest first. Stable.
std::vector<Index> ascending_order(std::span<const double> values);

// 0 .. count - 1, shuffled.
std::vector<Index> random_order(Index count, std::uint64_t seed);

}  // namespace skerry
