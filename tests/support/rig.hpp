#pragma once

#include <gtest/gtest.h>

#include <map>

#include "skerry/algorithms/catalogue.hpp"
#include "support/problems.hpp"

namespace skerry::testing {

// One island's algorithm with everything that it sees laid open, for checking a step by hand.
struct Rig {
  Rig(std::string_view method, Problem given, Index size,
      const std::map<std::string, std::string>& settings = {}, Index role = 0)
      : problem(std::move(given)),
        objective(problem.open()),
        executor(*objective),
        evaluator(problem, executor, 0, kUnlimited),
        population(problem.space.box().dimension(), size),
        news(problem.space.box().dimension()),
        search{population, problem.space.box(), random, evaluator, schedule, news},
        algorithm(find_method(method).roles[role]()) {
    Parameters parameters;
    algorithm->declare(parameters);
    for (const auto& [name, value] : settings) EXPECT_TRUE(parameters.set(name, value, "test"));
    parameters.settle();
    algorithm->prepare(search);
  }

  // In place of the algorithm's start. Coordinates are given member after member.
  void start_at(const std::vector<double>& coordinates) {
    const Index d = search.dimension();
    for (Index i = 0; i < std::ssize(coordinates); ++i) population.x[i / d](i % d) = coordinates[i];
    search.evaluate(population);
  }

  void fix_uniform_draws(double u) { random = Random::constant(u); }

  void step(Index horizon = 10) {
    schedule.progress = static_cast<double>(schedule.generation++) / static_cast<double>(horizon);
    schedule.horizon = horizon;
    algorithm->step(search);
  }

  double x(Index member, Index coordinate = 0) const { return population.x[member](coordinate); }

  Problem problem;
  std::unique_ptr<Objective> objective;
  DirectExecutor executor;
  Evaluator evaluator;
  Population population;
  Random random{1};
  Schedule schedule;
  News news;
  Search search;
  std::unique_ptr<Algorithm> algorithm;
};

}  // namespace skerry::testing
