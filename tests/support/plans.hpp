#pragma once

#include "core/text.hpp"
#include "islands/archipelago.hpp"
#include "support/problems.hpp"

namespace skerry::testing {

// From "etlbo" or "etlbo form=paper update=batch".
inline Recipe recipe_of(const std::string& text) {
  const std::vector<std::string> words = split(text, ' ');
  std::vector<Assignment> assignments;
  for (std::size_t i = 1; i < words.size(); ++i) {
    const auto pair = split(words[i], '=');
    assignments.push_back({pair[0], pair[1], "test"});
  }
  return Recipe::of(words[0], assignments);
}

inline Limits evaluations(Index count) {
  Limits limits;
  limits.evaluations = count;
  return limits;
}

inline Limits generations(Index count) {
  Limits limits;
  limits.generations = count;
  return limits;
}

inline RunPlan plan_of(const Recipe& recipe, Problem problem, Limits limits,
                       std::uint64_t seed = 1) {
  Layout layout = lay_out(recipe, problem.space.box().dimension());
  return {std::make_shared<Problem>(std::move(problem)), std::move(layout), limits, seed};
}

inline RunRecord solve(const std::string& recipe, Problem problem, Limits limits,
                       std::uint64_t seed = 1) {
  return run_alone(plan_of(recipe_of(recipe), std::move(problem), limits, seed));
}

inline std::vector<double> sorted_bests(const std::string& recipe, const Problem& problem,
                                        Limits limits, Index seeds) {
  std::vector<double> best;
  for (Index seed = 1; seed <= seeds; ++seed) {
    best.push_back(solve(recipe, problem, limits, seed).best);
  }
  std::ranges::sort(best);
  return best;
}

inline double median_best(const std::string& recipe, const Problem& problem, Limits limits,
                          Index seeds) {
  return sorted_bests(recipe, problem, limits, seeds)[seeds / 2];
}

// A run in this process that a test drives epoch by epoch.
struct SteppedRun {
  explicit SteppedRun(RunPlan given)
      : plan(std::move(given)),
        objective(plan.problem->open()),
        executor(*objective),
        islands(plan, communicator, [this](Index) -> Executor& { return executor; }) {}

  RunRecord finish() {
    while (!islands.stopped()) islands.advance();
    return islands.record();
  }

  RunPlan plan;
  std::unique_ptr<Objective> objective;
  DirectExecutor executor;
  Communicator communicator;
  Archipelago islands;
};

// Everything in a record but its timing.
inline Bytes bits_of(RunRecord record) {
  record.seconds = 0.0;
  return to_bytes(record);
}

// For a plan of one island, which is saved and loaded into a new run each time.
inline RunRecord resumed_after_every_epoch(const RunPlan& plan) {
  auto stepped = std::make_unique<SteppedRun>(plan);
  for (stepped->islands.advance(); !stepped->islands.stopped(); stepped->islands.advance()) {
    auto resumed = std::make_unique<SteppedRun>(plan);
    resumed->islands.load(0, stepped->islands.save(0));
    stepped = std::move(resumed);
  }
  return stepped->islands.record();
}

}  // namespace skerry::testing
