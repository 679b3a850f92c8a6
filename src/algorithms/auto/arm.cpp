#include "algorithms/auto/arm.hpp"

#include "algorithms/parts/stall.hpp"

namespace skerry::portfolio {

namespace {

constexpr double kLeaderBoost = 12.0;
constexpr std::array kMeritOfPlace{5.0, 1.0, 0.5};
constexpr Index kMostWins = 8;
constexpr double kSlowStarterFloor = 0.25;  // of the heaviest weight

}  // namespace

Arm::Arm(std::unique_ptr<Tactic> tactic, double share, double delay)
    : tactic_(std::move(tactic)), share_(share) {
  account_.clock = delay;
}

void Arm::weigh(std::span<const Arm> arms, Index evaluations) {
  const double boost = account_.leading != 0 ? kLeaderBoost : 1.0;
  account_.weight = share_ * merit(arms, evaluations) * tactic_->promise() * boost;
  if (!tactic_->slow_starter()) return;
  for (const Arm& other : arms) {
    if (&other != this) {
      account_.weight = std::max(account_.weight, kSlowStarterFloor * other.weight());
    }
  }
}

// A tactic that follows the lead only borrows its scores, so it is judged by how often and how
// lately it bettered them. The others are placed by their best scores.
double Arm::merit(std::span<const Arm> arms, Index evaluations) const {
  const auto part_of_all = [evaluations](Index some) {
    return static_cast<double>(some) / static_cast<double>(evaluations + 1);
  };
  if (tactic_->follows_lead()) {
    const auto wins = static_cast<double>(std::min(account_.wins, kMostWins));
    return (2.0 + wins) / (1.0 + 10.0 * part_of_all(account_.barren));
  }
  const auto place = std::ranges::count_if(arms, [this](const Arm& other) {
    return !other.tactic_->follows_lead() && other.account_.best < account_.best;
  });
  return kMeritOfPlace[place] / (1.0 + part_of_all(account_.barren - account_.run_cost));
}

Index Arm::deal(const Search& search, Lead& lead, Index funds, Index most, Population& batch) {
  Searcher& searcher = tactic_->searcher();
  if (account_.asked == 0) {
    if (account_.run_cost == 0) {
      tactic_->restart(search, lead, funds);
      account_.lead_before = lead.score;
    } else {
      tactic_->economise(funds);
    }
    searcher.ask(search);
    account_.asked = searcher.trials().size();
  }
  const Index first = batch.size();
  const Index count = std::min(undealt(), most);
  const Points& trials = searcher.trials().x;
  batch.resize(first + count);
  for (Index i = 0; i < count; ++i) batch.x[first + i].copy(trials[account_.dealt + i]);
  account_.dealt += count;
  unanswered_ += count;
  account_.run_cost += count;
  account_.barren += count;
  account_.clock += static_cast<double>(count) / account_.weight;
  return count;
}

bool Arm::collect(const Search& search, Lead& lead, const Population& batch, Index first,
                  Index count, Index first_trial) {
  Searcher& searcher = tactic_->searcher();
  const std::span scores = std::span(batch.f).subspan(first, count);
  std::ranges::copy(scores, searcher.trials().f.begin() + first_trial);
  for (Index i = 0; i < count && search.evaluator.problem().constraints() > 0; ++i) {
    if (scores[i].failed()) continue;
    searcher.note_constraints(first_trial + i, search.evaluator.constraints(first + i));
  }

  // Finding the lead's optimum a second time earns nothing.
  const Index best = first + best_of(scores);
  const Score f = batch.f[best];
  const bool leads = f < lead.score && !alike(f, lead.score, 1e-12);
  if (leads) account_.leading = 1;
  account_.run_best = std::min(account_.run_best, f);
  if (account_.leading != 0 || !alike(f, lead.score, 1e-10)) {
    account_.best = std::min(account_.best, f);
  }
  if (f < lead.score) lead.take(batch.x[best], f);

  unanswered_ -= count;
  if (undealt() == 0 && unanswered_ == 0) end_round(search, lead);
  return leads;
}

void Arm::end_round(const Search& search, Lead& lead) {
  Searcher& searcher = tactic_->searcher();
  searcher.tell(search);
  account_.asked = account_.dealt = 0;
  const bool hopeless = lead.score < account_.run_best && searcher.outclassed_by(lead.score);
  if (searcher.finished() || hopeless || tactic_->should_end(account_.run_cost, lead)) {
    end_run(lead);
  }
}

void Arm::end_run(Lead& lead) {
  if (account_.leading != 0 && alike(account_.run_best, lead.score, 1e-12)) {
    tactic_->bequeath(lead);
    lead.settled = true;
    if (!alike(lead.score, account_.lead_before, 1e-6)) {
      account_.barren = 0;
      account_.wins += tactic_->polishing() ? 0 : 1;
    }
  }
  account_.run_best = {};
  account_.run_cost = account_.leading = 0;
}

void Arm::fields(Archive& archive) {
  archive("account", account_);
  archive("tactic", *tactic_);
}

}  // namespace skerry::portfolio
