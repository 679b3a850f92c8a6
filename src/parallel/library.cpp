#include <algorithm>

#include "islands/archipelago.hpp"
#include "parallel/mpi_fabric.hpp"
#include "parallel/pace.hpp"
#include "skerry/skerry.hpp"

namespace skerry {
namespace {

// Keeps the objective's exception, and fails every point from then on. The rank so stays in step
// with the others until they have all heard of it.
class GuardedRoute final : public Executor {
 public:
  explicit GuardedRoute(const Problem& problem) {
    guard([&] { objective_ = problem.open(); });
  }

  Index evaluate(const Batch& batch, double deadline) override {
    Index done = batch.size();
    guard([&] {
      if (deadline == kInfinity) return objective_->evaluate(batch);
      done =
          pace_.cut(batch, deadline, [&](const Batch& piece) { pace_.time(*objective_, piece); });
    });
    if (error) std::fill_n(batch.outputs, batch.size() * batch.width, kNaN);
    return done;
  }

  std::exception_ptr error;

 private:
  template <class Action>
  void guard(Action action) {
    try {
      if (!error) action();
    } catch (...) {
      error = std::current_exception();
    }
  }

  std::unique_ptr<Objective> objective_;
  Pace pace_{kLibraryPiece};
};

struct Ending {
  RunRecord record;
  bool thrown = false;

  void fields(Archive& archive) {
    archive("record", record);
    archive("thrown", thrown);
  }
};

Ending search(const RunPlan& plan, Communicator& communicator, std::exception_ptr& error) {
  GuardedRoute executor(*plan.problem);
  Archipelago islands(plan, communicator, [&executor](Index) -> Executor& { return executor; });
  while (!islands.advance([&executor] { return executor.error != nullptr; }) &&
         !islands.stopped()) {
  }
  error = executor.error;
  const std::vector<Bytes> thrown = communicator.gather(error ? "thrown" : "");
  return {islands.record(), std::ranges::count(thrown, "thrown") > 0};
}

RunPlan make_plan(const Problem& problem, const Wishes& wishes, Index ranks) {
  if (problem.space.dimension() == 0 || !problem.open) {
    refuse("a problem needs a space and an objective");
  }
  const Limits& limits = wishes.limits;
  if (limits.evaluations < 1 || limits.generations < 0 || !(limits.seconds > 0.0)) {
    refuse("the limits on evaluations and seconds must be above 0, and on generations at least 0");
  }
  Recipe recipe = wishes.recipe;
  for (const Part& part : recipe.parts) {
    for (const Assignment& given : part.assignments) check_assignment(given, recipe.parts);
  }
  if (!recipe.islands) recipe.islands = std::max(ranks, recipe.own_islands());
  return {std::make_shared<Problem>(problem), lay_out(recipe, problem.space.box().dimension()),
          with_default_budget(limits, problem), wishes.seed};
}

}  // namespace

RunRecord solve(const Problem& problem, const Wishes& wishes) {
  std::exception_ptr error;
  Ending ending;
  if (wishes.communicator == MPI_COMM_NULL) {
    Communicator alone;
    ending = search(make_plan(problem, wishes, 1), alone, error);
  } else {
    MpiFabric everyone(wishes.communicator, 0);
    const RunPlan plan = make_plan(problem, wishes, everyone.size());
    const bool holds_islands = everyone.rank() < plan.layout.islands;
    MpiFabric team(wishes.communicator, holds_islands ? 0 : 1);
    if (holds_islands) ending = search(plan, team, error);
    load_bytes(everyone.broadcast(to_bytes(ending), 0), ending);
  }
  if (error) std::rethrow_exception(error);
  if (ending.thrown) fail("the objective threw an exception on another rank");
  return std::move(ending.record);
}

RunRecord minimize(const std::function<double(std::span<const double>)>& function,
                   const std::vector<double>& lower, const std::vector<double>& upper,
                   const Wishes& wishes) {
  if (lower.size() != upper.size()) {
    refuse("there are {} lower bounds but {} upper bounds", lower.size(), upper.size());
  }
  std::vector<Variable> variables(lower.size());
  for (std::size_t i = 0; i < variables.size(); ++i) {
    variables[i].lower = lower[i];
    variables[i].upper = upper[i];
  }
  Problem problem;
  problem.space = Space(std::move(variables));
  problem.open = [&function] {
    return point_by_point([&function](auto x, auto outputs) { outputs[0] = function(x); });
  };
  return solve(problem, wishes);
}

}  // namespace skerry
