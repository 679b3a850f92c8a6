#include "algorithms/auto/portfolio.hpp"

#include "algorithms/parts/cma.hpp"
#include "algorithms/parts/linearisation.hpp"

namespace skerry::portfolio {
namespace {

constexpr Index kLongestDelayUnit = 100;
constexpr double kNoShareOfItsOwn = 1e-6;
// A tactic that has converged on a finite space would go on repeating itself for ever.
constexpr Index kRepeatsPerPoint = 20;

std::vector<Arm> make_arms(const Setup& setup) {
  const Tuning& t = setup.tuning;
  const Problem& problem = setup.problem;
  const Shares lone{t.descent_share, t.hop_share,  t.axes_share,
                    t.wide_share,    t.near_share, t.evolution_share};
  Shares shares = setup.islands == 1 ? lone : kIslandShares[setup.island % kIslandShares.size()];
  if (setup.beside_model) {
    shares.descent *= t.descent_beside_model;
    shares.hop *= t.hop_beside_model;
    shares.axes *= t.axes_beside_model;
    shares.near *= t.near_beside_model;
    shares.evolution *= t.evolution_beside_model;
  }

  // The delays put the cheap local searches first.
  const Index iteration = setup.dimension() + 2;  // what one step of a descent costs
  const auto unit =
      static_cast<double>(std::min({iteration, setup.budget / 50, kLongestDelayUnit}));
  std::vector<Arm> arms;
  if (!problem.noisy && setup.budget >= 3 * iteration && Linearisation::affordable(problem)) {
    // Only the descents see each constraint by itself.
    const double boost = problem.constraints() > 0 ? t.constrained_descent_boost : 1.0;
    arms.emplace_back(t, make_descent(setup), boost * shares.descent, shares.descent_delay * unit);
    arms.emplace_back(t, make_hop(setup), boost * shares.hop, t.late_start * unit);
  }
  if (!problem.noisy) arms.emplace_back(t, make_axes(setup), shares.axes, 0.5 * unit);
  arms.emplace_back(t, make_wide(setup, shares.first_growth), shares.wide, unit);
  arms.emplace_back(t, make_near(setup), shares.near, 2.0 * unit);
  arms.emplace_back(t, make_evolution(setup), shares.evolution, t.late_start * unit);
  const auto n = static_cast<double>(setup.dimension());
  if (n >= t.long_least_dimension && !setup.beside_model && setup.budget < kUnlimited &&
      static_cast<double>(setup.budget) >= t.long_least_budget * n) {
    arms.emplace_back(t, make_long_evolution(setup), kNoShareOfItsOwn, t.late_start * unit);
  }
  return arms;
}

}  // namespace

Portfolio::Portfolio(const Setup& setup, Incumbent& incumbent, EvaluationHistory* history)
    : setup_(setup), incumbent_(incumbent), history_(history), arms_(make_arms(setup)) {
  slices_.reserve(4 * arms_.size());
}

void Portfolio::weigh(const Search& search, double share) {
  const Index used = search.evaluator.evaluations();
  const auto left =
      static_cast<double>(setup_.budget == kUnlimited ? 4 * used : setup_.budget - used);
  total_weight_ = 0.0;
  for (Arm& arm : arms_) {
    arm.weigh(arms_, used);
    total_weight_ += arm.weight();
  }
  allowance_per_weight_ = share * left / total_weight_;
}

// The arm whose turn it is fills the round; if it has too few trials, the next ones add theirs.
void Portfolio::fill(const Request& request) {
  Population& batch = request.batch;
  weigh(request.search, 1.0);
  repeats_left_ = kRepeatsPerPoint * setup_.width;
  do {
    Arm* arm = next_in_turn();
    if (arm == nullptr) break;
    take_turn(request, *arm, 0);
  } while ((batch.size() == 0 || batch.size() % setup_.width != 0) && batch.size() < request.most &&
           repeats_left_ > 0);
  if (batch.size() > 0 || slices_.empty()) return;

  batch.resize(1);
  if (!steady_state_) steady_state_.emplace(setup_.dimension(), setup_.width);
  steady_state_->propose(request.search, incumbent_, batch.x[0]);
  if (history_ == nullptr) return;
  history_->keep_rules(batch.x[0]);
  if (history_->tried(batch.x[0])) return batch.resize(0);
  history_->add_pending(request.first_id, batch.x[0]);
}

// Remnants are used up first, or there would soon be no arm with enough to fill a round.
Arm* Portfolio::next_in_turn() {
  const auto turn = [this](const Arm& arm) {
    if (arm.between_generations() && arm.tactic().retired()) return kInfinity;
    if (arm.between_generations() || arm.left() >= setup_.width) return arm.clock();
    return arm.left() > 0 ? -1.0 : kInfinity;
  };
  Arm& next = *std::ranges::min_element(arms_, {}, turn);
  return turn(next) < kInfinity ? &next : nullptr;
}

// Rounds are what is scarce here, so a generation is never split if it can be helped: an arm waits
// until it has saved up for one, and CMA-ES sizes its own to the slots that remain.
void Portfolio::share(const Request& request, double share) {
  weigh(request.search, share);
  repeats_left_ = kRepeatsPerPoint * setup_.width;
  const auto least = static_cast<double>(Cma::usual_size(setup_.dimension()));
  const auto width = static_cast<double>(setup_.width);
  for (Arm& arm : arms_) {
    arm.grant(share * static_cast<double>(request.most) * arm.weight() / total_weight_,
              std::max(least, width));
    if (arm.tactic().opens_search()) arm.grant(kInfinity, least);
    if (arm.left() > 0) take_turn(request, arm, 0);
  }
  for (const bool elastic : {false, true}) {
    for (Arm& arm : arms_) {
      if (arm.tactic().elastic() != elastic || !arm.between_generations() || arm.credit() < least) {
        continue;
      }
      const auto free = static_cast<double>(setup_.width - request.batch.size());
      if (request.batch.size() == request.most || (width >= least && free < least)) return;
      take_turn(request, arm, static_cast<Index>(std::min(arm.credit(), free)));
    }
  }
}

void Portfolio::take_turn(const Request& request, Arm& arm, Index slots) {
  if (arm.between_generations()) {
    const auto allowance = static_cast<Index>(allowance_per_weight_ * arm.weight());
    arm.begin_generation(request.search, incumbent_, allowance, slots);
  }
  if (history_ != nullptr) return hand_out_untried(request, arm);
  const Index count = std::min(arm.left(), request.most - request.batch.size());
  if (count == 0) return;
  slices_.push_back(
      {&arm, request.first_id + request.batch.size(), arm.handed_out(), count, count});
  arm.hand_out(count, request.batch);
}

void Portfolio::hand_out_untried(const Request& request, Arm& arm) {
  Population& batch = request.batch;
  while (arm.left() > 0 && batch.size() < request.most) {
    const Index slot = batch.size();
    const Index trial = arm.handed_out();
    arm.hand_out(1, batch);
    history_->keep_rules(batch.x[slot]);
    const auto evaluation = history_->find(batch.x[slot]);
    const auto twin = history_->find_pending(batch.x[slot]);
    if (!evaluation) slices_.push_back({&arm, twin.value_or(request.first_id + slot), trial, 1, 1});
    if (!evaluation && !twin) {
      history_->add_pending(request.first_id + slot, batch.x[slot]);
      continue;
    }
    batch.resize(slot);
    --repeats_left_;
    if (!evaluation) continue;
    const Score f = history_->score(*evaluation);
    if (!f.failed()) arm.note_constraints(trial, history_->constraints(*evaluation));
    answer(request.search, arm, trial, {&f, 1});
  }
}

void Portfolio::answer(const Search& search, Arm& arm, Index first_trial,
                       std::span<const Score> scores) {
  if (!arm.tell(search, incumbent_, first_trial, scores)) return;
  for (Arm& other : arms_) {
    if (&other != &arm) other.stop_leading();
  }
}

void Portfolio::tell(const Search& search, Index first_id, const Population& batch) {
  Index claimed = 0;
  for (Slice& slice : slices_) {
    const Index from = std::max(first_id, slice.first_id);
    const Index count = std::min(first_id + batch.size(), slice.first_id + slice.count) - from;
    if (count <= 0) continue;
    const Index trial = slice.first_trial + from - slice.first_id;
    const std::span scores = std::span(batch.f).subspan(from - first_id, count);
    for (Index i = 0; i < count && setup_.problem.constraints() > 0; ++i) {
      if (scores[i].failed()) continue;
      slice.arm->note_constraints(trial + i, search.evaluator.constraints(from - first_id + i));
    }
    answer(search, *slice.arm, trial, scores);
    slice.unanswered -= count;
    claimed += count;
  }
  std::erase_if(slices_, [](const Slice& slice) { return slice.unanswered == 0; });
  if (claimed == 0 && steady_state_) steady_state_->offer(batch.x[0], batch.f[0]);
  if (claimed == batch.size() && history_ == nullptr) return;
  take_migrant(search, batch.x[batch.best()], batch.f[batch.best()]);
}

// Its arm takes it for a failure, or would wait for ever.
void Portfolio::withdraw(const Search& search, Index id) {
  tell(search, id, Population(setup_.dimension(), 1));
}

void Portfolio::take_migrant(const Search& search, ConstRow x, Score f) {
  if (incumbent_.score <= f) return;
  incumbent_.take(x, f);
  for (Arm& arm : arms_) {
    if (setup_.islands == 1) arm.stop_leading();
    arm.on_migrant(search, incumbent_);
  }
}

void Portfolio::nominate(const Box& box, Points& finalists) const {
  for (const Arm& arm : arms_) arm.tactic().nominate(box, finalists);
}

void Portfolio::fields(Archive& archive) {
  for (Arm& arm : arms_) archive("arm", arm);
}

}  // namespace skerry::portfolio
