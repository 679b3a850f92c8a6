#include "peer.hpp"

#include <pagmo/algorithm.hpp>
#include <pagmo/algorithms/bee_colony.hpp>
#include <pagmo/algorithms/cmaes.hpp>
#include <pagmo/algorithms/de.hpp>
#include <pagmo/algorithms/pso.hpp>
#include <pagmo/algorithms/sga.hpp>
#include <pagmo/population.hpp>
#include <pagmo/problem.hpp>
#include <pagmo/problems/ackley.hpp>
#include <pagmo/problems/griewank.hpp>
#include <pagmo/problems/rastrigin.hpp>
#include <pagmo/problems/rosenbrock.hpp>

#include "skerry/core/errors.hpp"

namespace skerry::benchmarks {
namespace {

constexpr unsigned kSeed = 1;

struct Borrowed {
  pagmo::vector_double fitness(const pagmo::vector_double& x) const {
    std::ranges::copy(x, (*point).data());
    pagmo::vector_double value(1);
    const Index number = 0;
    objective->evaluate({*point, value.data(), 1, &number});
    return value;
  }

  std::pair<pagmo::vector_double, pagmo::vector_double> get_bounds() const {
    const auto vector = [](ConstRow x) {
      return pagmo::vector_double(x.data(), x.data() + x.dimension());
    };
    return {vector(box->lower()), vector(box->upper())};
  }

  const Box* box = nullptr;
  std::shared_ptr<Objective> objective;
  mutable Point point;
};

pagmo::problem problem_for(const Problem& problem, PeerObjective objective) {
  const auto d = static_cast<unsigned>(problem.space.dimension());
  if (objective == PeerObjective::kOurs) {
    return pagmo::problem(Borrowed{&problem.space.box(), problem.open(), Point(d)});
  }
  if (problem.name == "rastrigin") return pagmo::problem(pagmo::rastrigin(d));
  if (problem.name == "rosenbrock") return pagmo::problem(pagmo::rosenbrock(d));
  if (problem.name == "ackley") return pagmo::problem(pagmo::ackley(d));
  if (problem.name == "griewank") return pagmo::problem(pagmo::griewank(d));
  fail("pagmo has no {}", problem.name);
}

pagmo::algorithm algorithm_for(const std::string& name, unsigned generations, Index dimension) {
  using pagmo::algorithm;
  constexpr unsigned kRandOneExp = 2;
  constexpr unsigned kRandOneBin = 7;
  constexpr unsigned kInertia = 1;
  constexpr unsigned kGlobalBest = 1;
  if (name == "de-exp") {
    return algorithm(pagmo::de(generations, 0.8, 0.9, kRandOneExp, 0, 0, kSeed));
  }
  if (name == "de") return algorithm(pagmo::de(generations, 0.5, 0.7, kRandOneBin, 0, 0, kSeed));
  if (name == "abc") return algorithm(pagmo::bee_colony(generations, 200, kSeed));
  if (name == "pso") {
    return algorithm(
        pagmo::pso(generations, 0.65, 1.5, 1.5, 0.2, kInertia, kGlobalBest, 4, false, kSeed));
  }
  if (name == "ga") {
    const double pm = 1.0 / static_cast<double>(dimension);
    return algorithm(pagmo::sga(generations, 0.8, 1, pm, 1, 2, "exponential", "polynomial",
                                "tournament", kSeed));
  }
  if (name == "cmaes") {
    return algorithm(pagmo::cmaes(generations, -1, -1, -1, -1, 0.3, 0, 0, false, true, kSeed));
  }
  fail("pagmo has no {}", name);
}

}  // namespace

Index run_pagmo(const std::string& algorithm, const Problem& problem, PeerObjective objective,
                Index population, Index generations) {
  // pagmo counts food sources, not bees.
  const Index size = algorithm == "abc" ? population / 2 : population;
  const pagmo::population first(problem_for(problem, objective), size, kSeed);
  const pagmo::population last =
      algorithm_for(algorithm, generations, problem.space.dimension()).evolve(first);
  return static_cast<Index>(last.get_problem().get_fevals());
}

}  // namespace skerry::benchmarks
