// Problems with known optima that are unlike BBOB: constrained, whole-numbered, rough or failing.
#pragma once

#include <cmath>
#include <numbers>

#include "skerry/core/random.hpp"
#include "support/problems.hpp"

namespace skerry::testing {

struct HardProblem {
  std::string name;
  Problem problem;
  double target;  // counts as solved
};

inline Variable whole(double lower, double upper) {
  Variable variable = between(lower, upper);
  variable.integer = true;
  return variable;
}

inline double square(double x) { return x * x; }
inline double near_to(double optimum) { return optimum + 1e-4 * std::abs(optimum); }

inline HardProblem tension_spring() {
  const Outputs outputs = [](Coordinates x, double* out) {
    const double wire = x[0], coil = x[1], turns = x[2];
    out[0] = (turns + 2) * coil * wire * wire;
    out[1] = 1 - std::pow(coil, 3) * turns / (71785 * std::pow(wire, 4));
    out[2] = (4 * coil - wire) * coil / (12566 * std::pow(wire, 3) * (coil - wire)) +
             1 / (5108 * wire * wire) - 1;
    out[3] = 1 - 140.45 * wire / (coil * coil * turns);
    out[4] = (coil + wire) / 1.5 - 1;
  };
  const Space space({between(0.05, 2), between(0.25, 1.3), between(2, 15)});
  return {"tension spring", constrained_problem(space, 4, outputs), near_to(0.012665)};
}

inline HardProblem welded_beam() {
  const Outputs outputs = [](Coordinates x, double* out) {
    constexpr double kLoad = 6000, kLength = 14, kYoung = 30e6, kShear = 12e6;
    const double h = x[0], l = x[1], t = x[2], b = x[3];
    const double radius = std::hypot(l, h + t) / 2;
    const double polar = 2 * std::numbers::sqrt2 * h * l * (l * l / 12 + square(h + t) / 4);
    const double direct = kLoad / (std::numbers::sqrt2 * h * l);
    const double twist = kLoad * (kLength + l / 2) * radius / polar;
    const double buckling = 4.013 * kYoung * t * b * b * b / (6 * square(kLength)) *
                            (1 - t / (2 * kLength) * std::sqrt(kYoung / (4 * kShear)));
    const double bar = 0.04811 * t * b * (kLength + l);
    out[0] = 1.10471 * h * h * l + bar;
    out[1] = std::sqrt(square(direct) + direct * twist * l / radius + square(twist)) - 13600;
    out[2] = 6 * kLoad * kLength / (b * t * t) - 30000;
    out[3] = h - b;
    out[4] = 0.10471 * h * h + bar - 5;
    out[5] = 0.125 - h;
    out[6] = 4 * kLoad * std::pow(kLength / t, 3) / (kYoung * b) - 0.25;
    out[7] = kLoad - buckling;
  };
  const Space space({between(0.1, 2), between(0.1, 10), between(0.1, 10), between(0.1, 2)});
  return {"welded beam", constrained_problem(space, 7, outputs), near_to(1.724852)};
}

inline HardProblem pressure_vessel() {
  const Outputs outputs = [](Coordinates x, double* out) {
    const double shell = 0.0625 * x[0], head = 0.0625 * x[1], r = x[2], l = x[3];
    out[0] =
        0.6224 * shell * r * l + 1.7781 * head * r * r + square(shell) * (3.1661 * l + 19.84 * r);
    out[1] = 0.0193 * r - shell;
    out[2] = 0.00954 * r - head;
    out[3] = 1296000 - std::numbers::pi * r * r * (l + 4 * r / 3);
    out[4] = l - 240;
  };
  const Space space({whole(1, 99), whole(1, 99), between(10, 200), between(10, 200)});
  return {"pressure vessel", constrained_problem(space, 4, outputs), near_to(6059.714)};
}

// Problem g10 of the CEC 2006 set: a thousandth of a percent of the box is feasible.
inline HardProblem heat_exchanger() {
  const Outputs outputs = [](Coordinates x, double* out) {
    out[0] = x[0] + x[1] + x[2];
    out[1] = 0.0025 * (x[3] + x[5]) - 1;
    out[2] = 0.0025 * (x[4] + x[6] - x[3]) - 1;
    out[3] = 0.01 * (x[7] - x[4]) - 1;
    out[4] = 833.33252 * x[3] + 100 * x[0] - x[0] * x[5] - 83333.333;
    out[5] = 1250 * (x[4] - x[3]) + x[1] * (x[3] - x[6]);
    out[6] = 1250000 + x[2] * (x[4] - x[7]) - 2500 * x[4];
  };
  std::vector variables(8, between(10, 1000));
  variables[0] = between(100, 10000);
  variables[1] = variables[2] = between(1000, 10000);
  return {"heat exchanger", constrained_problem(Space(variables), 6, outputs), near_to(7049.248)};
}

// Problem g13 of the same set.
inline HardProblem three_equalities() {
  const Outputs outputs = [](Coordinates x, double* out) {
    out[0] = std::exp(x[0] * x[1] * x[2] * x[3] * x[4]);
    out[1] = sphere_at(0)(x) - 10;
    out[2] = x[1] * x[2] - 5 * x[3] * x[4];
    out[3] = std::pow(x[0], 3) + std::pow(x[1], 3) + 1;
  };
  std::vector variables(5, between(-3.2, 3.2));
  variables[0] = variables[1] = between(-2.3, 2.3);
  Problem problem = constrained_problem(Space(variables), 0, outputs);
  problem.equalities = 3;
  return {"three equalities", problem, near_to(0.0539415)};
}

// The largest least distance among 10 points in the unit square: 45 constraints.
inline HardProblem spread_points() {
  const Outputs outputs = [](Coordinates x, double* out) {
    *out++ = -x[20];
    for (Index i = 0; i < 20; i += 2) {
      for (Index k = 0; k < i; k += 2) {
        *out++ = x[20] - std::hypot(x[i] - x[k], x[i + 1] - x[k + 1]);
      }
    }
  };
  return {"45 constraints", constrained_problem(Space::cube(21, 0, 1), 45, outputs),
          near_to(-0.42127954)};
}

// A valley along no axis, which is 0 where every coordinate is `centre`.
inline double valley(Coordinates x, double centre = 3) {
  double partial = 0.0;
  double sum = 0.0;
  for (const double coordinate : x) sum += square(partial += coordinate - centre);
  return sum;
}

inline HardProblem mixed_integers() {
  std::vector variables(20, between(-10, 10));
  for (Index i = 0; i < 20; i += 2) variables[i] = whole(-10, 10);
  return {"10 integers of 20",
          problem_of(Space(variables), [](Coordinates x) { return valley(x); }), 1e-8};
}

inline HardProblem few_digits() {
  const Function f = [](Coordinates x) { return std::round(1e4 * valley(x)) / 1e4; };
  return {"4 decimals", problem_of(Space::cube(10, -10, 10), f), 0.0};
}

// The optimum is at the edge of where the objective works, which is 3% of the box.
inline HardProblem failing_region() {
  const Function f = [](Coordinates x) {
    return std::ranges::min(x.first(3)) < 3.5 ? kNaN : sphere_at(3)(x);
  };
  return {"failing region", problem_of(Space::cube(10, -10, 10), f), near_to(0.75)};
}

// Noise that nobody declared, as a fixed function of the point.
inline HardProblem hidden_noise() {
  const Function f = [](Coordinates x) {
    std::uint64_t key = 0;
    for (const double coordinate : x) key = mix(key, std::bit_cast<std::uint64_t>(coordinate));
    return valley(x) * (1 + to_unit(key));
  };
  return {"hidden noise", problem_of(Space::cube(10, -10, 10), f), 1e-8};
}

inline HardProblem largest_error() {
  const Function f = [](Coordinates x) {
    double partial = 0.0;
    double largest = 0.0;
    for (const double coordinate : x) {
      largest = std::max(largest, std::abs(partial += coordinate - 3));
    }
    return largest;
  };
  return {"minimax", problem_of(Space::cube(15, -10, 10), f), 1e-6};
}

inline HardProblem atom_cluster() {
  const Function f = [](Coordinates x) {
    double energy = 0.0;
    for (std::size_t i = 0; i < x.size(); i += 3) {
      for (std::size_t k = 0; k < i; k += 3) {
        const double d =
            square(x[i] - x[k]) + square(x[i + 1] - x[k + 1]) + square(x[i + 2] - x[k + 2]);
        energy += 4 * (1 / (d * d * d) - 1) / (d * d * d);
      }
    }
    return energy;
  };
  return {"10 Lennard-Jones atoms", problem_of(Space::cube(30, -2, 2), f), near_to(-28.422532)};
}

inline std::vector<HardProblem> hard_problems() {
  return {tension_spring(),   welded_beam(),   pressure_vessel(), heat_exchanger(),
          three_equalities(), spread_points(), mixed_integers(),  few_digits(),
          failing_region(),   hidden_noise(),  largest_error(),   atom_cluster()};
}

}  // namespace skerry::testing
