#include "algorithms/auto/arm.hpp"

#include "algorithms/parts/stall.hpp"

namespace skerry::portfolio {

Arm::Arm(const Tuning& tuning, std::unique_ptr<Tactic> tactic, double share, double delay)
    : tuning_(&tuning), tactic_(std::move(tactic)), share_(share) {
  record_.clock = delay;
}

void Arm::weigh(std::span<const Arm> arms, Index evaluations) {
  const double boost = record_.leading != 0 ? tuning_->leader_boost : 1.0;
  record_.weight = share_ * merit(arms, evaluations) * tactic_->share_factor() * boost;
  if (const double least = tactic_->least_share(); least > 0.0) {
    double others = 0.0;
    for (const Arm& other : arms) others += &other != this ? other.weight() : 0.0;
    record_.weight = std::max(record_.weight, others * least / (1.0 - least));
  }
  if (!tactic_->slow_starter()) return;
  for (const Arm& other : arms) {
    if (&other != this && other.tactic_->least_share() == 0.0) {
      record_.weight = std::max(record_.weight, tuning_->slow_starter_floor * other.weight());
    }
  }
}

// A tactic that starts from the incumbent only borrows its scores, so it is judged by how often and
// how lately it bettered them. The others are placed by their best scores.
double Arm::merit(std::span<const Arm> arms, Index evaluations) const {
  const auto part_of_all = [evaluations](Index some) {
    return static_cast<double>(some) / static_cast<double>(evaluations + 1);
  };
  if (tactic_->starts_from_incumbent()) {
    const double wins = std::min(static_cast<double>(record_.wins), tuning_->most_wins);
    return (2.0 + wins) / (1.0 + tuning_->drought_penalty * part_of_all(record_.since_win));
  }
  const auto place = std::ranges::count_if(arms, [this](const Arm& other) {
    return !other.tactic_->starts_from_incumbent() && other.record_.best < record_.best;
  });
  tactic_->note_place(place);
  return (place == 0   ? tuning_->first_place
          : place == 1 ? 1.0
                       : tuning_->third_place) /
         (1.0 + part_of_all(record_.since_win - record_.run_cost));
}

void Arm::begin_generation(const Search& search, Incumbent& incumbent, Index allowance,
                           Index slots) {
  if (record_.run_cost == 0) {
    tactic_->restart(search, incumbent, allowance);
    record_.incumbent_before = incumbent.score;
  } else {
    tactic_->resize_for(allowance);
  }
  if (slots > 0 && tactic_->elastic()) tactic_->fill_slots(slots);
  Searcher& searcher = tactic_->searcher();
  searcher.ask(search);
  record_.trials = searcher.trials().size();
}

void Arm::hand_out(Index count, Population& batch) {
  const Index first = batch.size();
  const Points& trials = tactic_->searcher().trials().x;
  batch.resize(first + count);
  for (Index i = 0; i < count; ++i) batch.x[first + i].copy(trials[record_.handed_out + i]);
  record_.handed_out += count;
  unanswered_ += count;
  record_.run_cost += count;
  record_.since_win += count;
  record_.clock += static_cast<double>(count) / record_.weight;
  record_.credit -= static_cast<double>(count);
}

void Arm::note_constraints(Index trial, std::span<const double> values) {
  tactic_->searcher().note_constraints(trial, values);
}

bool Arm::tell(const Search& search, Incumbent& incumbent, Index first,
               std::span<const Score> scores) {
  Population& trials = tactic_->searcher().trials();
  std::ranges::copy(scores, trials.f.begin() + first);

  // Finding the incumbent's optimum a second time earns nothing.
  const Index best = first + best_of(scores);
  const Score f = trials.f[best];
  const bool leads = f < incumbent.score && !alike(f, incumbent.score, 1e-12);
  if (leads) record_.leading = 1;
  record_.run_best = std::min(record_.run_best, f);
  if (record_.leading != 0 || !alike(f, incumbent.score, 1e-10)) {
    record_.best = std::min(record_.best, f);
  }
  if (f < incumbent.score) incumbent.take(trials.x[best], f);

  unanswered_ -= std::ssize(scores);
  if (left() == 0 && unanswered_ == 0) end_generation(search, incumbent);
  return leads;
}

void Arm::end_generation(const Search& search, Incumbent& incumbent) {
  Searcher& searcher = tactic_->searcher();
  searcher.tell(search);
  record_.trials = record_.handed_out = 0;
  const bool hopeless =
      incumbent.score < record_.run_best && searcher.outclassed_by(incumbent.score);
  if (searcher.finished() || hopeless || tactic_->should_end(record_.run_cost, incumbent)) {
    end_run(incumbent);
  }
}

void Arm::end_run(Incumbent& incumbent) {
  if (record_.leading != 0 && alike(record_.run_best, incumbent.score, 1e-12)) {
    tactic_->record_shape(incumbent);
    incumbent.settled = true;
    if (!alike(incumbent.score, record_.incumbent_before, 1e-6)) {
      record_.since_win = 0;
      record_.wins += tactic_->polishing() ? 0 : 1;
    }
  }
  record_.run_best = {};
  record_.run_cost = record_.leading = 0;
}

void Arm::fields(Archive& archive) {
  archive("record", record_);
  archive("tactic", *tactic_);
}

}  // namespace skerry::portfolio
