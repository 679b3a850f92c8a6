#include "skerry/islands/plan.hpp"

#include <algorithm>

#include "core/text.hpp"

namespace skerry {
namespace {

std::string describe_parameters(const Layout& layout) {
  std::vector<std::string> roles;
  for (const Role& role : layout.roles) {
    std::string text = role.name + ": population=" + std::to_string(role.population);
    if (!role.parameters.empty()) text += ' ' + role.parameters;
    if (roles.empty() || roles.back() != text) roles.push_back(std::move(text));
  }
  return join(roles, "; ");
}

}  // namespace

Limits with_default_budget(Limits limits, const Problem& problem) {
  if (limits.evaluations < kUnlimited || limits.generations < kUnlimited ||
      limits.seconds < kInfinity) {
    return limits;
  }
  const Index dimension = problem.space.box().dimension();
  const bool likely_slow = problem.kind == Problem::Kind::kProgram;
  limits.evaluations = std::min<Index>((likely_slow ? 500 : 10'000) * dimension, 1'000'000);
  return limits;
}

RunRecord describe(const RunPlan& plan) {
  const Problem& problem = *plan.problem;
  const Layout& layout = plan.layout;
  RunRecord record;
  record.problem = problem.name;
  record.dimension = problem.space.dimension();
  record.instance = problem.instance;
  record.shifted = problem.shifted;
  record.maximize = problem.maximize;
  record.optimum = problem.optimum.value_or(kNaN);
  record.set_variables(problem.space);
  record.algorithm = layout.name;
  record.parameters = describe_parameters(layout);
  record.migration = name_of(layout.migration);
  record.islands = layout.islands;
  for (Index k = 0; k < layout.islands; ++k) record.population += layout.role(k).population;
  record.interval = layout.interval;
  record.seed = static_cast<Index>(plan.seed);
  record.schedule = kSchedulingNames[static_cast<int>(plan.schedule)];
  record.parallel = plan.parallel.value_or(layout.islands);
  record.stopped = RunRecord::kUnfinished;
  record.constraints.assign(problem.constraints(), kNaN);
  for (const Response& response : problem.responses) record.responses.push_back({response});
  return record;
}

}  // namespace skerry
