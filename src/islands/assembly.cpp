#include "islands/assembly.hpp"

#include <algorithm>

#include "core/known_points.hpp"
#include "core/responses.hpp"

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

std::vector<double> decoded(const Space& space, ConstRow x) {
  Point point(space.dimension());
  space.decode(x, *point);
  return {(*point).coordinates().begin(), (*point).coordinates().end()};
}

void keep_better(NoisyBest& kept, NoisyBest other) {
  if (other.merit < kept.merit) kept = std::move(other);
}

void report_estimate(const Problem& problem, const NoisyBest& estimate, RunRecord& record) {
  record.x = decoded(problem.space, *Point(estimate.x));
  record.best = estimate.outputs[0];
  record.standard_error = estimate.standard_error;
  record.violation = score_outputs(problem, estimate.outputs.data()).violation;
  record.constraints.assign(estimate.outputs.begin() + 1, estimate.outputs.end());
  record.set_responses(responses_from_outputs(problem.responses, estimate.outputs));
}

}  // namespace

void Contribution::add(Island& island, const std::vector<MigrationRow>& received,
                       const std::vector<Improvement>& history) {
  append(trace, island.trace());
  append(migrations, received);
  append(improvements, history);
  keep_better(estimate, island.algorithm().estimate());
  rounds = std::max(rounds, island.evaluator().rounds());
  // After a resume, each island has recalled the time up to its own last generation.
  seconds = std::max(seconds, island.seconds());
}

void Contribution::add_best(const Evaluator& evaluator) {
  if (evaluator.best_score().failed()) return;
  x = decoded(evaluator.problem().space, evaluator.best_point());
  constraints = evaluator.best_constraints();
  responses = evaluator.best_responses();
  // The box's coordinates would change a known point's last digits.
  const auto& known = evaluator.problem().known;
  if (!known || known->score(known->best()[0]) != evaluator.best_score()) return;
  const Index best = known->best()[0];
  std::ranges::copy(known->point(best).coordinates(), x.begin());
  std::copy_n(known->outputs(best).begin() + 1, constraints.size(), constraints.begin());
  std::ranges::copy(known->outputs(best).last(responses.size()), responses.begin());
}

void Contribution::fields(Archive& archive) {
  archive("trace", trace);
  archive("migrations", migrations);
  archive("improvements", improvements);
  archive("x", x);
  archive("constraints", constraints);
  archive("responses", responses);
  archive("estimate", estimate);
  archive("rounds", rounds);
}

RunRecord assemble(const RunPlan& plan, Contribution ours, Communicator& communicator,
                   const RunStatus& status, std::string_view stopped) {
  const std::vector<Bytes> all =
      communicator.gather(communicator.rank() == 0 ? Bytes() : to_bytes(ours));
  for (std::size_t rank = 1; rank < all.size(); ++rank) {
    const auto theirs = from_bytes<Contribution>(all[rank]);
    append(ours.trace, theirs.trace);
    append(ours.migrations, theirs.migrations);
    append(ours.improvements, theirs.improvements);
    append(ours.x, theirs.x);  // only one rank has them
    append(ours.constraints, theirs.constraints);
    append(ours.responses, theirs.responses);
    keep_better(ours.estimate, theirs.estimate);
    ours.rounds = std::max(ours.rounds, theirs.rounds);
  }

  RunRecord record = describe(plan);
  if (!stopped.empty()) record.stopped = stopped;
  record.evaluations = record.calls = status.evaluations;
  record.failed = status.failures;
  if (!status.best.failed()) {
    record.best = plan.problem->sign() * status.best.value;
    record.violation = status.best.violation;
  }
  // Islands wait side by side, as far as the evaluations at once allow.
  if (!record.asynchronous()) {
    record.rounds = std::max(ours.rounds, ceil_div(status.evaluations, record.parallel));
  }
  record.seconds = ours.seconds;
  record.generations = std::ranges::max(ours.trace, {}, &TraceRow::generation).generation;
  record.trace = std::move(ours.trace);
  record.migrations = std::move(ours.migrations);
  record.improvements = best_so_far(std::move(ours.improvements), plan.problem->sign());
  record.x = std::move(ours.x);
  if (!record.x.empty()) record.constraints = std::move(ours.constraints);
  record.set_responses(ours.responses);
  if (!ours.estimate.x.empty()) report_estimate(*plan.problem, ours.estimate, record);
  return record;
}

}  // namespace skerry
