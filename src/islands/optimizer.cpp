#include "skerry/islands/optimizer.hpp"

#include <map>

#include "core/subnormals.hpp"
#include "islands/assembly.hpp"
#include "skerry/algorithms/ask_and_tell.hpp"
#include "skerry/core/errors.hpp"

namespace skerry {

// As the island's executor, it supplies the answer that is being told.
struct Optimizer::State final : Executor {
  explicit State(RunPlan given)
      : plan(std::move(given)),
        space(plan.problem->space),
        news(space.box().dimension()),
        island(plan, 0, plan.limits.evaluations, *this, news),
        search(island.search()),
        opening(plan.problem->starts.size() + plan.layout.role(0).population),
        flushing(!needs_subnormals(space.box())),
        batch(search.dimension(), 1),
        point(space.dimension()) {
    island.set_origin(now());
    island.learn_known();
  }

  Index evaluate(const Batch& one, double /*deadline*/) override {
    std::ranges::copy(answer, one.outputs);
    return 1;
  }

  std::string_view reason_to_stop() const {
    const Evaluator& evaluator = island.evaluator();
    if (island.reached_target()) return "target";
    if (island.exhausted()) return "exhausted";
    if (evaluator.evaluations() >= plan.limits.evaluations) return "evaluations";
    if (asked > 0 && island.out_of_time()) return "time-limit";
    if (gives_up(evaluator.best_score(), evaluator.failures())) return "failures";
    if (left() <= 0) {
      return search.schedule.budget < plan.limits.evaluations ? "generations" : "evaluations";
    }
    return {};
  }

  Index left() const {
    return search.schedule.budget - island.evaluator().evaluations() - std::ssize(pending);
  }

  void fill_batch(Index most) {
    const auto mode = Subnormals::flush(flushing);
    const Points& starts = plan.problem->starts;
    if (next_start == starts.size()) {
      algorithm().ask(search, asked, most, batch);
      return island.evaluator().repair(batch.x, batch.size());
    }
    batch.resize(1);
    space.encode(starts[next_start++], batch.x[0]);
    algorithm().expect(asked, batch.x[0]);
  }

  Proposal propose(Index id, ConstRow x) {
    space.decode(x, *point);
    return {id, {(*point).coordinates().begin(), (*point).coordinates().end()}};
  }

  // Moves a pending point into the batch.
  void recall(Index id) {
    const auto found = pending.extract(id);
    if (!found) refuse("no point with the id {} is waiting for its answer", id);
    batch.resize(1);
    std::ranges::copy(found.mapped(), batch.x.data());
  }

  // The answer to the point in the batch.
  void take(Index id, std::span<const double> outputs) {
    const Index told = island.evaluator().evaluations();
    if (told >= opening + island.generation() * plan.layout.role(0).cost) island.next_generation();
    answer = outputs;
    search.evaluate(batch);

    const auto mode = Subnormals::flush(flushing);
    algorithm().tell(search, id, batch);
  }

  void check_width(std::span<const double> outputs) const {
    if (std::ssize(outputs) == plan.problem->width()) return;
    refuse("an answer has {} numbers, but the problem has an objective and {} constraints",
           outputs.size(), plan.problem->constraints());
  }

  AskAndTell& algorithm() { return static_cast<AskAndTell&>(island.algorithm()); }

  RunPlan plan;
  const Space& space;
  News news;
  Island island;
  const Search& search;
  Index opening;  // the evaluations of generation 0
  bool flushing;

  Index asked = 0;
  Index next_start = 0;
  std::map<Index, std::vector<double>> pending;  // in the box

  Population batch;
  Point point;
  std::span<const double> answer;
};

Optimizer::Optimizer(RunPlan plan) {
  if (plan.layout.islands != 1 || !plan.layout.role(0).asks_and_tells) {
    refuse("asking and telling needs one island, and an algorithm such as auto that can do it");
  }
  plan.schedule = Scheduling::kAsynchronous;
  state_ = std::make_unique<State>(std::move(plan));
}

Optimizer::Optimizer(Optimizer&&) noexcept = default;
Optimizer& Optimizer::operator=(Optimizer&&) noexcept = default;
Optimizer::~Optimizer() = default;

std::vector<Proposal> Optimizer::ask(Index count) {
  std::vector<Proposal> all;
  while (std::ssize(all) < count) {
    std::vector<Proposal> more = ask_up_to(count - std::ssize(all));
    if (more.empty()) break;
    std::ranges::move(more, std::back_inserter(all));
  }
  return all;
}

std::vector<Proposal> Optimizer::ask_up_to(Index most) {
  State& s = *state_;
  if (most < 1 || !s.reason_to_stop().empty()) return {};
  s.fill_batch(std::min(most, s.left()));
  std::vector<Proposal> proposals;
  proposals.reserve(s.batch.size());
  for (Index i = 0; i < s.batch.size(); ++i, ++s.asked) {
    const auto x = s.batch.x[i].coordinates();
    s.pending[s.asked] = {x.begin(), x.end()};
    proposals.push_back(s.propose(s.asked, s.batch.x[i]));
  }
  return proposals;
}

void Optimizer::tell(Index id, std::span<const double> outputs) {
  State& s = *state_;
  s.check_width(outputs);
  s.recall(id);
  s.take(id, outputs);
}

void Optimizer::withdraw(Index id) {
  State& s = *state_;
  s.recall(id);
  s.algorithm().withdraw(s.search, id);
}

void Optimizer::tell_known(std::span<const double> x, std::span<const double> outputs) {
  State& s = *state_;
  s.check_width(outputs);
  if (std::ssize(x) != s.space.dimension()) {
    refuse("a point has {} values, but the dimension is {}", x.size(), s.space.dimension());
  }
  for (Index i = 0; i < s.space.dimension(); ++i) {
    if (!s.space.allows(i, x[i])) refuse("{} cannot be {}", s.space.describe(i), x[i]);
  }
  if (s.left() <= 0) return;
  s.batch.resize(1);
  s.space.encode(*Point(x), s.batch.x[0]);
  s.algorithm().expect(s.asked, s.batch.x[0]);
  s.take(s.asked++, outputs);
}

std::vector<Proposal> Optimizer::pending() const {
  std::vector<Proposal> all;
  for (const auto& [id, asked] : state_->pending) all.push_back(state_->propose(id, *Point(asked)));
  return all;
}

std::string_view Optimizer::reason_to_stop() const { return state_->reason_to_stop(); }

bool Optimizer::finished() const {
  return state_->pending.empty() && !state_->reason_to_stop().empty();
}

RunRecord Optimizer::result() {
  Island& island = state_->island;
  Evaluator& evaluator = island.evaluator();
  Contribution all;
  all.add(island, {}, evaluator.improvements());
  all.add_best(evaluator);
  Communicator alone;
  const RunStatus status{.evaluations = evaluator.evaluations(),
                         .failures = evaluator.failures(),
                         .best = evaluator.best_score()};
  return assemble(state_->plan, std::move(all), alone, status,
                  finished() ? state_->reason_to_stop() : "");
}

double Optimizer::seconds() const { return state_->island.seconds(); }

void Optimizer::set_seconds(double seconds) { state_->island.set_origin(now() - seconds); }

}  // namespace skerry
