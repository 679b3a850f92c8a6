#include "islands/island.hpp"
#include "core/subnormals.hpp"

#include <algorithm>
#include <cmath>

#include "core/known_points.hpp"
#include "skerry/algorithms/ask_and_tell.hpp"

namespace skerry {
namespace {

constexpr Index kUsualTraceRows = 256;

// Offsets from the first member keep their digits, so one pass is enough.
double diversity(PointsView x, const Box& box, Row sums) {
  const ConstRow scale = box.inverse_width();
  const auto n = static_cast<double>(x.size());
  sums.assign([](Index) { return Pack(0.0); });
  Pack total(0.0);
  for (Index i = 1; i < x.size(); ++i) {
    Pack squares(0.0);
    sums.assign([&](Index j) {
      const Pack offset = (x[i][j] - x[0][j]) * scale[j];
      squares += offset * offset;
      return sums[j] + offset;
    });
    total += squares;
  }
  for (Index j = 0; j < sums.packs(); ++j) total -= sums[j] * sums[j] * (1.0 / n);
  return std::sqrt(std::max(0.0, sum_lanes(total)) / (n * static_cast<double>(x.dimension())));
}

double mean_value(std::span<const Score> f) {
  const auto count = static_cast<double>(std::ranges::count(f, false, &Score::failed));
  const double weight = 1.0 / count;  // weighing each term first keeps huge values finite
  double mean = 0.0;
  for (const Score score : f) mean += score.failed() ? 0.0 : weight * score.value;
  return count > 0 ? mean : kNaN;
}

}  // namespace

bool needs_subnormals(const Box& box) {
  return std::ranges::min(box.width().coordinates()) < 1e-290;
}

Island::Island(const RunPlan& plan, Index index, Index share, Executor& executor, const News& news)
    : plan_(plan),
      executor_(executor),
      index_(index),
      target_{0.0, plan.limits.target ? plan.problem->sign() * *plan.limits.target : -kInfinity},
      algorithm_(plan.layout.role(index).make()),
      population_(plan.problem->space.box().dimension(), plan.layout.role(index).members),
      random_(plan.seed, index),
      evaluator_(*plan.problem, executor, noise_stream(plan.seed, index), share),
      search_{population_,
              plan.problem->space.box(),
              random_,
              evaluator_,
              schedule_,
              news,
              index,
              plan.layout.islands,
              plan.parallel || plan.problem->kind == Problem::Kind::kProgram},
      scratch_(search_.dimension()) {
  const Role& role = plan.layout.role(index);
  const bool counted = plan.limits.generations < (kUnlimited - role.population) / role.cost;
  schedule_.budget =
      counted ? std::min(share, role.population + plan.limits.generations * role.cost) : share;
  evaluator_.set_round_size(ceil_div(plan.parallel.value_or(1), plan.layout.islands));
  evaluator_.reserve(role.population);
  trace_.reserve(kUsualTraceRows);
  algorithm_->prepare(search_);
}

void Island::set_origin(double origin) {
  origin_ = origin;
  evaluator_.set_deadline(origin + plan_.limits.seconds);
}

void Island::start() {
  const Population known = learn_known();
  const Population starts = evaluate_starting_points();
  const bool asks = plan_.layout.role(index_).asks_and_tells;
  for (Index i = 0; i < starts.size() && asks; ++i) {
    tell_known(starts.x[i], starts.f[i], evaluator_.constraints(i));
  }
  algorithm_->start(search_);
  for (Index i = 0; i < starts.size() && !asks; ++i) tell_known(starts.x[i], starts.f[i], {});
  for (Index i = 0; i < std::min(known.size(), population_.size()) && !asks; ++i) {
    tell_known(known.x[i], known.f[i], {});
  }
  end_generation();
}

Population Island::learn_known() {
  const Problem& problem = *plan_.problem;
  Population own(search_.dimension(), 0);
  if (!problem.known) return own;
  const std::vector<Index>& best = problem.known->best();
  for (Index k = index_; k < std::ssize(best); k += plan_.layout.islands) {
    const Index i = own.size();
    own.resize(i + 1);
    problem.space.encode(problem.known->point(best[k]), own.x[i]);
    own.f[i] = evaluator_.take_known(own.x[i], problem.known->outputs(best[k]));
    if (plan_.layout.role(index_).asks_and_tells) {
      tell_known(own.x[i], own.f[i], evaluator_.constraints(0));
    }
  }
  return own;
}

void Island::tell_known(ConstRow x, Score f, std::span<const double> constraints) {
  if (plan_.layout.role(index_).asks_and_tells) {
    static_cast<AskAndTell&>(*algorithm_).tell_known(search_, x, f, constraints);
  } else if (!f.failed()) {
    algorithm_->take_migrant(search_, x, f);
  }
}

void Island::plan_generations() {
  const Index left = evaluator_.budget() - evaluator_.evaluations();
  const Index paid_for = ceil_div(left, plan_.layout.role(index_).cost);
  planned_generations_ =
      std::min(plan_.limits.generations - schedule_.generation, paid_for) + schedule_.generation;
}

void Island::end_generation() {
  if (schedule_.generation == 0) plan_generations();
  if (traced_.picks(schedule_.generation)) trace_.push_back(trace_row());
}

void Island::next_generation() {
  end_generation();
  update_schedule(std::min(1.0, seconds() / plan_.limits.seconds));
}

Population Island::evaluate_starting_points() {
  const Problem& problem = *plan_.problem;
  Population starts(search_.dimension(), 0);
  for (Index i = index_; i < problem.starts.size(); i += plan_.layout.islands) {
    starts.resize(starts.size() + 1);
    problem.space.encode(problem.starts[i], starts.x[starts.size() - 1]);
  }
  search_.evaluate(starts);
  return starts;
}

void Island::step() {
  if (reached_a_count_or_target()) return;
  const std::optional<double> time =
      plan_.limits.seconds < kInfinity || executor_.replays() ? time_used() : 0.0;
  if (!time) return;
  update_schedule(*time);
  if (search_.lost() && plan_.layout.role(index_).traits.dealable) {
    scatter();
  } else {
    algorithm_->step(search_);
  }
  end_generation();
}

// Failed members would only gather round one of themselves, and never find where the objective
// works.
void Island::scatter() {
  algorithm_->Algorithm::start(search_);  // the uniform start, whatever the algorithm's own
  for (Index i = 0; i < population_.size(); ++i) algorithm_->on_arrival(search_, i);
}

bool Island::out_of_time() const {
  return plan_.limits.seconds < kInfinity && now() >= origin_ + plan_.limits.seconds;
}

bool Island::reached_a_count_or_target() const {
  return evaluator_.spent() || schedule_.generation >= plan_.limits.generations ||
         reached_target() || exhausted();
}

bool Island::finished() const { return reached_a_count_or_target() || out_of_time(); }

// The share of the time limit that is gone as the next generation begins, unless all of it is.
std::optional<double> Island::time_used() {
  const Index generation = schedule_.generation + 1;
  if (const auto recalled = executor_.recall_time(generation)) {
    set_origin(std::min(origin_, now() - *recalled));
    return *recalled / plan_.limits.seconds;
  }
  const double time = now();
  if (time >= origin_ + plan_.limits.seconds) return std::nullopt;
  executor_.note_time(generation, time - origin_);
  return (time - origin_) / plan_.limits.seconds;
}

void Island::update_schedule(double time_used) {
  const auto ratio = [](Index a, Index b) {
    return static_cast<double>(a) / static_cast<double>(b);
  };
  schedule_.progress = std::max(ratio(evaluator_.evaluations(), evaluator_.budget()),
                                ratio(schedule_.generation, plan_.limits.generations));
  ++schedule_.generation;
  Index horizon = planned_generations_;
  if (time_used > schedule_.progress) {
    schedule_.progress = time_used;
    horizon = static_cast<Index>(std::min(static_cast<double>(schedule_.generation) / time_used,
                                          static_cast<double>(horizon)));
  }
  schedule_.horizon = std::max(horizon, schedule_.generation);
}

TraceRow Island::trace_row() {
  const auto mode = Subnormals::restore();
  const Score best = std::min(best_known_, evaluator_.best_score());
  const double sign = plan_.problem->sign();
  return {index_,
          schedule_.generation,
          evaluator_.evaluations(),
          best.failed() ? kNaN : sign * best.value,
          best.failed() ? kNaN : best.violation,
          sign * mean_value(population_.f),
          diversity(population_.x, search_.box, *scratch_)};
}

std::vector<TraceRow> Island::trace() {
  std::vector<TraceRow> rows = trace_;
  if (rows.empty() || rows.back().generation < schedule_.generation) rows.push_back(trace_row());
  return rows;
}

void Island::fields(Archive& archive) {
  const Index budget = schedule_.budget;
  archive("population", population_);
  archive("random", random_);
  archive("evaluator", evaluator_);
  archive("schedule", schedule_);
  archive("planned_generations", planned_generations_);
  // A run may be resumed with a larger budget.
  if (std::exchange(schedule_.budget, budget) != budget) plan_generations();
  archive("best_known", best_known_);
  archive("traced", traced_);
  archive("trace", trace_);
  archive("algorithm", *algorithm_);
}

}  // namespace skerry
