#include "islands/assembly.hpp"

#include <algorithm>

namespace skerry {
namespace {

template <class T>
void append(std::vector<T>& to, const std::vector<T>& rows) {
  to.insert(to.end(), rows.begin(), rows.end());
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
