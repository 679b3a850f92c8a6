// The default algorithm: several tactics take turns, and those that do best get the most turns.
#include <cmath>
#include <optional>

#include "algorithms/auto/arm.hpp"
#include "algorithms/auto/steady_state.hpp"
#include "algorithms/parts/cma.hpp"
#include "algorithms/parts/linearisation.hpp"
#include "skerry/algorithms/ask_and_tell.hpp"

namespace skerry {
namespace portfolio {
namespace {

constexpr Index kLeastCost = 20;
constexpr Index kLeastShown = 8;
constexpr Index kLongestDelayUnit = 100;

// The tactics' shares of an island's evaluations, before their merits count.
struct Role {
  double descent, hop, axes, wide, near, evolution;
  double descent_delay;
  double first_growth;  // of the wide population
};

constexpr Role kLoneRole{0.7, 1.2, 0.1, 2.0, 1.5, 0.6, 0.0, 1.0};
// Islands take these in turn, so that they do not all spend their shares on the same opening.
constexpr std::array<Role, 4> kRoles{{{1.0, 3.5, 0.01, 0.8, 2.0, 0.1, 0.0, 4.0},
                                      {0.1, 1.0, 0.01, 3.0, 1.5, 0.1, 20.0, 1.0},
                                      {0.8, 3.5, 0.3, 2.0, 1.5, 0.6, 0.0, 4.0},
                                      {0.1, 1.0, 0.01, 10.0, 1.5, 0.1, 20.0, 10.0}}};

// The delays put the cheap local searches first.
std::vector<Arm> make_arms(const Search& search, Index batch) {
  const Problem& problem = search.evaluator.problem();
  const Role& role = search.islands == 1 ? kLoneRole : kRoles[search.island % kRoles.size()];
  const Index iteration = search.dimension() + 2;  // what one step of a descent costs
  const Index budget = search.schedule.budget;
  const auto unit = static_cast<double>(std::min({iteration, budget / 50, kLongestDelayUnit}));
  std::vector<Arm> arms;
  if (!problem.noisy && budget >= 3 * iteration && Linearisation::affordable(problem)) {
    // Only the descents see each constraint by itself.
    const double worth = problem.constraints() > 0 ? 4.0 : 1.0;
    arms.emplace_back(make_descent(search), worth * role.descent, role.descent_delay * unit);
    arms.emplace_back(make_hop(search), worth * role.hop, 20.0 * unit);
  }
  if (!problem.noisy) arms.emplace_back(make_axes(search), role.axes, 0.5 * unit);
  arms.emplace_back(make_wide(search, batch, role.first_growth), role.wide, unit);
  arms.emplace_back(make_near(search, batch), role.near, 2.0 * unit);
  arms.emplace_back(make_evolution(search, batch), role.evolution, 20.0 * unit);
  return arms;
}

class Auto final : public AskAndTell {
 public:
  Traits traits(Index dimension) const override {
    // The tactics need some 400 points between them, and take more where points are small.
    const double point = sizeof(double) * static_cast<double>(padded(dimension));
    return {.population = 1,
            .least_population = 1,
            .interval = 3,
            .dealable = false,
            .points_per_member = 16.0,
            .other_bytes = 400.0 * point + std::min(4000.0 * point, 1e8)};
  }

  Index cost(Index n) const override { return n * ceil_div(kLeastCost, n); }

  void prepare(const Search& search) override {
    const Index n = search.dimension();
    AskAndTell::prepare(search);
    arms_ = make_arms(search, width_);
    lead_ = {Point(n), {}, Covariance(n, n > Cma::kLargestFullDimension)};
    shares_.reserve(arms_.size());
    reserve_rows(search.population, kLeastShown);
  }

  void start(const Search& search) override {
    Algorithm::start(search);
    lead_.take(search.evaluator.best_point(), search.evaluator.best_score());
  }

  void step(const Search& search) override {
    AskAndTell::step(search);
    show(search.population);
  }

  // The arm whose turn it is fills the batch; if it has too few trials, the next ones add theirs.
  void ask(const Search& search, Index first_id, Index most, Population& batch) override {
    const Index used = search.evaluator.evaluations();
    const Index budget = search.schedule.budget;
    const auto left = static_cast<double>(budget == kUnlimited ? 4 * used : budget - used);
    double total_weight = 0.0;
    for (Arm& arm : arms_) {
      arm.weigh(arms_, used);
      total_weight += arm.weight();
    }

    batch.resize(0);
    do {
      Arm& arm = next_arm();
      if (!arm.can_deal()) break;
      const auto funds = static_cast<Index>(left * arm.weight() / total_weight);
      Share& share = shares_.emplace_back(Share{&arm, first_id + batch.size(), arm.dealt()});
      share.count = share.unanswered = arm.deal(search, lead_, funds, most - batch.size(), batch);
    } while (batch.size() % width_ != 0 && batch.size() < most);
    if (batch.size() > 0) return;

    batch.resize(1);
    if (!steady_state_) steady_state_.emplace(search.dimension(), width_);
    steady_state_->propose(search, lead_, batch.x[0]);
  }

  void tell(const Search& search, Index first_id, const Population& batch) override {
    for (Index i = 0; i < batch.size();) {
      const Index id = first_id + i;
      const auto share = std::ranges::find_if(
          shares_, [id](const Share& s) { return s.first_id <= id && id < s.first_id + s.count; });
      if (share == shares_.end()) {
        take_steady_state(search, batch.x[i], batch.f[i]);
        ++i;
        continue;
      }
      const Index skipped = id - share->first_id;
      const Index count = std::min(share->count - skipped, batch.size() - i);
      if (share->arm->collect(search, lead_, batch, i, count, share->first_trial + skipped)) {
        pass_lead_to(share->arm);
      }
      i += count;
      if ((share->unanswered -= count) == 0) shares_.erase(share);
    }
    if (&batch != &batch_) show_latest(search, batch);
  }

  void take_migrant(const Search& search, ConstRow x, Score f) override {
    if (lead_.score <= f) return;
    lead_.take(x, f);
    for (Arm& arm : arms_) arm.hear(search, lead_);
  }

  void fields(Archive& archive) override {
    archive("lead", lead_);
    for (Arm& arm : arms_) archive("arm", arm);
  }

 private:
  // The consecutive points that one arm gave to a batch.
  struct Share {
    Arm* arm;
    Index first_id;
    Index first_trial;
    Index count = 0;
    Index unanswered = 0;
  };

  // Remnants are used up first, or there would soon be no arm with enough to fill a batch.
  Arm& next_arm() {
    return *std::ranges::min_element(arms_, {}, [this](const Arm& arm) {
      const bool remnant = arm.undealt() > 0 && arm.undealt() < width_;
      return !arm.can_deal() ? kInfinity : remnant ? -1.0 : arm.clock();
    });
  }

  void pass_lead_to(const Arm* leader) {
    for (Arm& arm : arms_) {
      if (&arm != leader) arm.lose_lead();
    }
  }

  void take_steady_state(const Search& search, ConstRow x, Score f) {
    if (steady_state_) steady_state_->offer(x, f);
    if (lead_.score <= f) return;
    pass_lead_to(nullptr);
    take_migrant(search, x, f);
  }

  // What the trace and the other islands see: the lead, and some of the latest points.
  void show(Population& members) const {
    members.resize(std::min(std::max(width_, kLeastShown), 1 + batch_.size()));
    members.set(0, *lead_.x, lead_.score);
    for (Index i = 1; i < members.size(); ++i) members.set(i, batch_.x[i - 1], batch_.f[i - 1]);
  }

  // The same, for answers that come outside a step.
  void show_latest(const Search& search, const Population& batch) const {
    Population& members = search.population;
    members.resize(std::max(width_, kLeastShown));
    members.set(0, *lead_.x, lead_.score);
    members.set(1 + search.evaluator.evaluations() % (members.size() - 1), batch.x[0], batch.f[0]);
  }

  std::vector<Arm> arms_;
  Lead lead_;
  std::vector<Share> shares_;  // that are still out
  std::optional<SteadyState> steady_state_;
};

}  // namespace
}  // namespace portfolio

std::unique_ptr<Algorithm> make_auto() { return std::make_unique<portfolio::Auto>(); }

}  // namespace skerry
