#pragma once

#include "algorithms/auto/tactic.hpp"

namespace skerry::portfolio {

// A tactic in play: it strings the tactic's runs together, hands out their trials any number at a
// time, and keeps the accounts by which the tactic is judged.
class Arm {
 public:
  // The arm first has a turn when the others' clocks reach `delay`.
  Arm(std::unique_ptr<Tactic> tactic, double share, double delay);

  // Evaluations so far, each divided by the weight at the time. The earliest clock has the turn.
  double clock() const { return account_.clock; }
  double weight() const { return account_.weight; }
  // Sets the weight from the arm's record, given the island's evaluations so far.
  void weigh(std::span<const Arm> arms, Index evaluations);

  Index undealt() const { return account_.asked - account_.dealt; }
  // False while all of its trials are out.
  bool can_deal() const { return account_.asked == 0 || undealt() > 0; }
  // The place of the next trial in the round.
  Index dealt() const { return account_.dealt; }
  // Appends up to `most` trials to the batch, and returns how many.
  Index deal(const Search& search, Lead& lead, Index funds, Index most, Population& batch);
  // Takes the answers to `count` of the round's trials from `first_trial` on, which lie at `first`
  // in the batch just evaluated. True if they hold a new lead.
  bool collect(const Search& search, Lead& lead, const Population& batch, Index first, Index count,
               Index first_trial);

  // The lead has passed to another arm.
  void lose_lead() { account_.leading = 0; }

  void hear(const Search& search, const Lead& lead) { tactic_->hear(search, lead); }

  void fields(Archive& archive);

 private:
  struct Account {
    double clock = 0.0;
    double weight = 1.0;
    Score best;
    Index wins = 0;    // runs that found a better optimum
    Index barren = 0;  // evaluations since the last of them

    Index run_cost = 0;  // 0 between runs
    Score lead_before;
    Score run_best;

    Index leading = 0;  // 1 if the present run found the lead

    Index asked = 0;
    Index dealt = 0;
  };

  double merit(std::span<const Arm> arms, Index evaluations) const;
  void end_round(const Search& search, Lead& lead);
  void end_run(Lead& lead);

  std::unique_ptr<Tactic> tactic_;
  double share_;
  Account account_;
  Index unanswered_ = 0;  // none between steps, so it is not saved
};

}  // namespace skerry::portfolio
