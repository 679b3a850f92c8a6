#include "assembly.hpp"

#include <algorithm>

#include "skerry/core/text.hpp"

namespace skerry {
namespace {

template <class T>
void append(std::vector<T>& to, const std::vector<T>& rows) {
  to.insert(to.end(), rows.begin(), rows.end());
}

std::string describe_parameters(const Layout& layout) {
  std::vector<std::string> roles;
  for (const Role& role : layout.roles) {
    std::string text = role.name + ": population=" + std::to_string(role.population);
    if (!role.parameters.empty()) text += ' ' + role.parameters;
    if (roles.empty() || roles.back() != text) roles.push_back(std::move(text));
  }
  return join(roles, "; ");
}

// The islands' improvements that were also the run's.
std::vector<ImprovementRow> best_so_far(std::vector<Improvement> all, double sign) {
  if (!std::ranges::is_sorted(all, {}, &Improvement::evaluations)) {
    std::ranges::sort(all, {}, &Improvement::evaluations);
  }
  std::vector<Improvement> kept;
  for (const Improvement& next : all) {
    if (kept.empty() || next.score < kept.back().score) append_thinned(kept, next);
  }
  std::vector<ImprovementRow> rows;
  rows.reserve(kept.size());
  for (const auto& [evaluations, score] : kept) {
    rows.push_back({evaluations, sign * score.value, score.violation});
  }
  return rows;
}

}  // namespace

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
  record.algorithm = layout.name;
  record.parameters = describe_parameters(layout);
  record.migration = name_of(layout.migration);
  record.islands = layout.islands;
  for (Index k = 0; k < layout.islands; ++k) record.population += layout.role(k).population;
  record.interval = layout.interval;
  record.seed = static_cast<Index>(plan.seed);
  record.stopped = RunRecord::kUnfinished;
  record.constraints.assign(problem.constraints(), kNaN);
  return record;
}

void Contribution::add(Island& island, const std::vector<MigrationRow>& received,
                       const std::vector<Improvement>& history) {
  append(trace, island.trace());
  append(migrations, received);
  append(improvements, history);
}

void Contribution::add_best(const Evaluator& evaluator) {
  if (evaluator.best_score().failed()) return;
  const Space& space = evaluator.problem().space;
  Point point(space.dimension());
  space.decode(evaluator.best_point(), *point);
  x.assign((*point).coordinates().begin(), (*point).coordinates().end());
  constraints = evaluator.best_constraints();
}

void Contribution::fields(Archive& archive) {
  archive("trace", trace);
  archive("migrations", migrations);
  archive("improvements", improvements);
  archive("x", x);
  archive("constraints", constraints);
}

RunRecord assemble(const RunPlan& plan, Contribution ours, Fabric& fabric) {
  const std::vector<Bytes> all = fabric.gather(fabric.rank() == 0 ? Bytes() : to_bytes(ours));
  for (std::size_t rank = 1; rank < all.size(); ++rank) {
    const auto theirs = from_bytes<Contribution>(all[rank]);
    append(ours.trace, theirs.trace);
    append(ours.migrations, theirs.migrations);
    append(ours.improvements, theirs.improvements);
    append(ours.x, theirs.x);  // only one rank has them
    append(ours.constraints, theirs.constraints);
  }

  RunRecord record = describe(plan);
  record.generations = std::ranges::max(ours.trace, {}, &TraceRow::generation).generation;
  record.trace = std::move(ours.trace);
  record.migrations = std::move(ours.migrations);
  record.improvements = best_so_far(std::move(ours.improvements), plan.problem->sign());
  record.x = std::move(ours.x);
  if (!record.x.empty()) record.constraints = std::move(ours.constraints);
  return record;
}

}  // namespace skerry
