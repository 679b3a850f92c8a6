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
      for (Index j = 0; j < n; ++j)
        row[j] = k < i ? row[j] - dot * rows[k][j] : row[j] / std::sqrt(dot);
    }
  }
  return rows;
}

// f(R (x - optimum)) on [-100, 100]^n.
inline Problem rotated_problem(Random& random, Index n, const Function& f) {
  Vector optimum(n);
  for (double& value : optimum) value = 160.0 * random.uniform() - 80.0;
  Problem problem = problem_of(Space::cube(n, -100, 100),
                               [=, rotation = random_rotation(random, n)](Coordinates x) {
                                 Vector z(n);
                                 for (Index j = 0; j < n; ++j) {
                                   for (Index i = 0; i < n; ++i)
                                     z[i] += rotation[j][i] * (x[j] - optimum[j]);
                                 }
                                 return f(z);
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
  return rotated_problem(random, dimension, functions[(function - 1) % 6]);
}

// A sum of three to five of them, two at least rugged, each on its own rotated variables.
inline Problem hybrid_problem(Index function, Index dimension, Index instance) {
  Random choice(function);
  std::vector<Function> parts;
  std::vector<Function> smooth = smooth_functions();
  std::vector<Function> rugged = rugged_functions();
  for (Index k = 0; k < 3 + function % 3; ++k) {
    std::vector<Function>& from = k % 3 == 0 ? smooth : rugged;
    const auto chosen = from.begin() + choice.below(std::ssize(from));
    parts.push_back(*chosen);
    from.erase(chosen);
  }
  Random random(function, instance);
  return rotated_problem(random, dimension, [parts](Coordinates z) {
    double sum = 0.0;
    for (std::size_t k = 0; k < parts.size(); ++k) {
      const std::size_t first = k * z.size() / parts.size();
      sum += parts[k](z.subspan(first, (k + 1) * z.size() / parts.size() - first));
    }
    return sum;
  });
}

}  // namespace skerry::testing
