// Seeded problems with a minimum of 0 that owe nothing to BBOB's structure.
#pragma once

#include <numeric>

#include "support/hard_problems.hpp"

namespace skerry::testing {

using Vector = std::vector<double>;

// Orthonormal rows.
inline std::vector<Vector> random_rotation(Random& random, Index n) {
  std::vector rows(n, Vector(n));
  for (Index i = 0; i < n; ++i) {
    Vector& row = rows[i];
    for (double& value : row) value = random.normal();
    for (Index k = 0; k <= i; ++k) {
      const double dot = std::inner_product(row.begin(), row.end(), rows[k].begin(), 0.0);
      for (Index j = 0; j < n; ++j) {
        row[j] = k < i ? row[j] - dot * rows[k][j] : row[j] / std::sqrt(dot);
      }
    }
  }
  return rows;
}

// The sum of f(R (x - optimum)) on [-100, 100]^n, each f with a rotation R of its own variables.
inline Problem rotated_problem(Random& random, Index n, const std::vector<Function>& parts) {
  Vector optimum(n);
  for (double& value : optimum) value = 160.0 * random.uniform() - 80.0;
  std::vector<Index> order(n);
  std::iota(order.begin(), order.end(), 0);
  for (Index i = 1; i < n; ++i) std::swap(order[i], order[random.below(i + 1)]);
  std::vector<std::vector<Vector>> rotations;
  for (Index k = 0, count = std::ssize(parts); k < count; ++k) {
    rotations.push_back(random_rotation(random, (k + 1) * n / count - k * n / count));
  }
  Problem problem = problem_of(Space::cube(n, -100, 100), [=](Coordinates x) {
    double sum = 0.0;
    auto next = order.begin();
    for (std::size_t k = 0; k < parts.size(); ++k) {
      Vector z(rotations[k].size());
      for (const Vector& row : rotations[k]) {
        const Index j = *next++;
        for (std::size_t i = 0; i < z.size(); ++i) z[i] += row[i] * (x[j] - optimum[j]);
      }
      sum += parts[k](z);
    }
    return sum;
  });
  problem.optimum = 0.0;
  return problem;
}

// The sum of term(z[i], the next z, i / (n - 1)).
template <class Term>
Function sum_of(Term term) {
  return [term](Coordinates z) {
    const Index n = std::ssize(z);
    double sum = 0.0;
    for (Index i = 0; i < n; ++i) {
      sum += term(z[i], z[(i + 1) % n], static_cast<double>(i) / std::max(1.0, n - 1.0));
    }
    return sum;
  };
}

inline std::vector<Function> smooth_functions() {
  return {sum_of([](double a, double, double t) { return std::pow(1e4, t) * a * a; }),
          sum_of([](double a, double b, double) {
            return 100 * square(square(a / 50 + 1) - b / 50 - 1) + square(a / 50);
          }),
          [](Coordinates z) {  // Zakharov's
            double weighted = 0.0;
            for (Index i = 0; i < std::ssize(z); ++i) weighted += 0.05 * (i + 1.0) * z[i];
            return sphere_at(0)(z) / 100 + square(weighted) + square(square(weighted));
          },
          sum_of([](double a, double, double t) {
            return (1 + 30 * t) * (std::expm1(a / 25) - a / 25);
          }),
          sum_of([](double a, double, double t) { return std::log1p(square(a / (3 + 30 * t))); }),
          sum_of([](double a, double, double t) { return (1 + 9 * t) * std::abs(a); })};
}

inline std::vector<Function> rugged_functions() {
  constexpr double kTurn = 2 * std::numbers::pi;
  return {sum_of([](double a, double, double) {
            return square(a / 20) + 10 - 10 * std::cos(kTurn * a / 20);
          }),
          sum_of([](double a, double, double) {  // Schwefel's, with walls
            constexpr double kBest = 420.968746359982;
            const double y = 10 * a + kBest;
            const double held = std::clamp(y, -500.0, 500.0);
            return kBest * std::sin(std::sqrt(kBest)) - held * std::sin(std::sqrt(std::abs(held))) +
                   square((y - held) / 100);
          }),
          [](Coordinates z) {  // Ackley's
            const auto n = static_cast<double>(z.size());
            double waves = 0.0;
            for (const double a : z) waves += std::cos(kTurn * a);
            return 20 - 20 * std::exp(-0.2 * std::sqrt(sphere_at(0)(z) / n)) + std::numbers::e -
                   std::exp(waves / n);
          },
          sum_of([](double a, double b, double) {  // Schaffer's sixth
            const double r = a * a + b * b;
            return 0.5 + (square(std::sin(std::sqrt(r))) - 0.5) / square(1 + 0.001 * r);
          }),
          sum_of([](double a, double b, double) {  // Griewank's of Rosenbrock's
            const double r = 100 * square(square(a / 20 + 1) - b / 20 - 1) + square(a / 20);
            return r * r / 4000 + 1 - std::cos(r);
          }),
          sum_of([](double a, double b, double) {  // after Levy's
            return square(a / 10) * (1 + 10 * square(std::sin(b / 3)));
          })};
}

inline constexpr Index kGeneratedFunctions = 12;

// Each of the functions above, by its number from 1.
inline Problem generated_problem(Index function, Index dimension, Index instance) {
  Random random(function, instance);
  const auto functions = function <= 6 ? smooth_functions() : rugged_functions();
  return rotated_problem(random, dimension, {functions[(function - 1) % 6]});
}

// A sum of three to five functions, each on its own rotated subset of the variables. The first is
// far steeper than the rest, and the second is rugged.
inline Problem hybrid_problem(Index function, Index dimension, Index instance) {
  const std::array steep{
      sum_of([](double a, double, double t) { return (t == 0.0 ? 1.0 : 1e6) * a * a; }),
      sum_of([](double a, double, double t) { return std::pow(1e6, t) * a * a; }),
      smooth_functions()[2],
      sum_of([](double a, double, double t) { return (t == 0.0 ? 1e6 : 1.0) * a * a; })};
  std::vector<Function> others = rugged_functions();
  std::vector<Function> parts{steep.at(function % steep.size())};
  Random choice(function);
  for (Index k = 1; k < 3 + function % 3; ++k) {
    const auto chosen =
        others.begin() + (k == 1 && function % 2 == 1 ? 0 : choice.below(std::ssize(others)));
    parts.push_back(*chosen);
    others.erase(chosen);
    if (k == 1) others.push_back(smooth_functions()[1]);
  }
  Random random(function, instance);
  return rotated_problem(random, dimension, parts);
}

}  // namespace skerry::testing
