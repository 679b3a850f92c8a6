#include "problems/bbob/instance.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

namespace skerry::bbob {
namespace {

constexpr Index kSecondSeed = 1'000'000;

// Park and Miller's generator behind a shuffle table.
std::vector<double> uniforms(Index count, Index seed) {
  constexpr Index kModulus = 2147483647;
  const auto next = [&seed] { return seed = 16807 * seed % kModulus; };
  std::array<Index, 32> table{};
  for (Index i = 0; i < 8; ++i) next();
  std::generate(table.rbegin(), table.rend(), next);

  std::vector<double> u(count);
  Index last = table[0];
  for (double& number : u) {
    last = std::exchange(table[last / 67108865], next());
    number = static_cast<double>(last) / kModulus;
  }
  return u;
}

std::vector<double> normals(Index count, Index seed) {
  std::vector<double> u = uniforms(2 * count, seed);
  for (Index i = 0; i < count; ++i) {
    u[i] = std::sqrt(-2.0 * std::log(u[i])) * std::cos(2.0 * std::numbers::pi * u[count + i]);
  }
  u.resize(count);
  return u;
}

// The indices that sort `count` uniform numbers.
std::vector<Index> permutation(Index count, Index seed) {
  const std::vector<double> u = uniforms(count, seed);
  std::vector<Index> order(count);
  std::iota(order.begin(), order.end(), 0);
  std::ranges::sort(order, {}, [&u](Index i) { return u[i]; });
  return order;
}

// Modified Gram-Schmidt on the columns of a Gaussian matrix. Each finished column is taken out of
// all later ones at once, which vectorises while every sum keeps COCO's left-to-right order.
Points rotation(Index n, Index seed) {
  const std::vector<double> g = normals(n * n, seed);
  Points rows(n, n);
  for (Index k = 0; k < n * n; ++k) rows[k % n](k / n) = g[k];

  Points columns(n, n);
  Point projections(n);
  const Row dot = *projections;
  for (Index l = 0; l < n; ++l) {
    const Row b = columns[l];
    double squares = 0.0;
    for (Index i = 0; i < n; ++i) squares += rows[i](l) * rows[i](l);
    for (Index i = 0; i < n; ++i) b(i) = rows[i](l) / std::sqrt(squares);

    dot.assign([](Index) { return Pack(0.0); });
    for (Index i = 0; i < n; ++i) {
      for (Index j = l / kLanes; j < dot.packs(); ++j) dot[j] += rows[i][j] * b(i);
    }
    for (Index i = 0; i < n; ++i) {
      for (Index j = l / kLanes; j < dot.packs(); ++j) rows[i][j] -= dot[j] * b(i);
    }
  }
  return columns;
}

double ratio(Index a, Index b) { return static_cast<double>(a) / static_cast<double>(b); }

// Functions 4 and 18 are variants of 3 and 17, and share their seeds.
Index seed_of(Index function, Index number) {
  return function - static_cast<Index>(function == 4 || function == 18) + 10'000 * number;
}

Point signs_times(double magnitude, std::vector<double> numbers, double threshold) {
  for (double& x : numbers) x = x < threshold ? -magnitude : magnitude;
  return Point(numbers);
}

}  // namespace

Instance::Instance(Index function, Index dimension, Index number)
    : function_(function), dimension_(dimension), seed_(seed_of(function, number)) {}

double Instance::optimum() const {
  const double hundredths = 10'000.0 * normals(1, seed_)[0] / normals(1, seed_ + 1)[0];
  return std::clamp(std::floor(hundredths + 0.5) / 100.0, -1000.0, 1000.0);
}

Point Instance::grid_point(Index seed) const {
  std::vector<double> x = uniforms(dimension_, seed);
  for (double& v : x) {
    v = 8.0 * std::floor(10'000.0 * v) / 10'000.0 - 4.0;
    if (v == 0.0) v = -1e-5;
  }
  return Point(x);
}

// Where c Q x + 1/2 is all ones.
Point Instance::rosenbrock_minimizer() const {
  const Points columns = q();
  Point x(dimension_);
  for (Index i = 0; i < dimension_; ++i) {
    for (const double entry : columns[i].coordinates()) (*x)(i) += entry;
    (*x)(i) *= 0.5 / rosenbrock_scale();
  }
  return x;
}

Point Instance::minimizer() const {
  if (function_ == 9 || function_ == 19) return rosenbrock_minimizer();
  if (function_ == 20) return signs_times(kSchwefelOptimum / 2, uniforms(dimension_, seed_), 0.5);
  if (function_ == 21 || function_ == 22) return Point(peaks().centres[0].coordinates());
  if (function_ == 24) return signs_times(1.25, normals(dimension_, seed_), 0.0);

  Point point = grid_point(function_ == 12 ? seed_ + kSecondSeed : seed_);
  for (Index i = 0; i < dimension_; ++i) {
    double& x = (*point)(i);
    if (function_ == 4 && i % 2 == 0) x = std::abs(x);
    if (function_ == 5) x = std::copysign(5.0, x);
    if (function_ == 8) x *= 0.75;
  }
  return point;
}

Points Instance::r() const { return rotation(dimension_, seed_ + kSecondSeed); }
Points Instance::q() const { return rotation(dimension_, seed_); }

Point Instance::powers(double base) const {
  Point x(dimension_);
  for (Index i = 0; i < dimension_; ++i) (*x)(i) = std::pow(base, ratio(i, dimension_ - 1));
  return x;
}

double Instance::rosenbrock_scale() const { return std::max(1.0, std::sqrt(dimension_) / 8.0); }

Peaks Instance::peaks() const {
  const bool many = function_ == 21;
  const Index count = many ? 101 : 21;
  const double half_width = many ? 5.0 : 4.9;
  const double first_condition = many ? std::sqrt(1000.0) : 1000.0;
  const std::vector<Index> conditions = permutation(count - 1, seed_);
  const std::vector<double> u = uniforms(count * dimension_, seed_);

  Peaks peaks{{}, Points(dimension_, count), Points(dimension_, count)};
  for (Index p = 0; p < count; ++p) {
    peaks.heights.push_back(p == 0 ? 10.0 : 1.1 + 8.0 * ratio(p - 1, count - 2));
    const double condition =
        p == 0 ? first_condition : std::pow(1000.0, ratio(conditions[p - 1], count - 2));
    const std::vector<Index> axes = permutation(dimension_, seed_ + 1000 * p);
    for (Index i = 0; i < dimension_; ++i) {
      peaks.weights[p](i) = std::pow(condition, ratio(axes[i], dimension_ - 1) - 0.5);
      peaks.centres[p](i) = (p == 0 ? 0.8 : 1.0) * half_width * (2.0 * u[p * dimension_ + i] - 1.0);
    }
  }
  return peaks;
}

}  // namespace skerry::bbob
