#pragma once

#include "algorithms/auto/tactic.hpp"

namespace skerry::portfolio {

// A tactic as an arm of a bandit: it strings the tactic's runs together, hands out their trials any
// number at a time, and keeps the record by which the tactic is weighted.
class Arm {
 public:
  // The arm first has a turn when the others' clocks reach `delay`.
  Arm(const Tuning& tuning, std::unique_ptr<Tactic> tactic, double share, double delay);

  const Tactic& tactic() const { return *tactic_; }

  // Evaluations so far, each divided by the weight at the time. The earliest clock has the turn.
  double clock() const { return record_.clock; }
  double weight() const { return record_.weight; }
  // Sets the weight from the arm's record, given the island's evaluations so far.
  void weigh(std::span<const Arm> arms, Index evaluations);

  // Where rounds are shared: the slots that it has been granted and has not used.
  double credit() const { return record_.credit; }
  void grant(double slots, double most) {
    if (record_.credit < most) record_.credit = std::min(record_.credit + slots, most);
  }

  // Has the tactic make its next generation, for so many slots if it can and they are not 0.
  void begin_generation(const Search& search, Incumbent& incumbent, Index allowance, Index slots);
  bool between_generations() const { return record_.trials == 0; }
  // Of the present generation's trials.
  Index handed_out() const { return record_.handed_out; }
  Index left() const { return record_.trials - record_.handed_out; }
  // Appends that many of them to the batch.
  void hand_out(Index count, Population& batch);

  void note_constraints(Index trial, std::span<const double> values);
  // The scores of the trials from `first` on. True if they hold a new incumbent.
  bool tell(const Search& search, Incumbent& incumbent, Index first, std::span<const Score> scores);

  // The incumbent is now another's.
  void stop_leading() { record_.leading = 0; }
  void on_migrant(const Search& search, const Incumbent& incumbent) {
    tactic_->on_migrant(search, incumbent);
  }

  void fields(Archive& archive);

 private:
  struct Record {
    double clock = 0.0;
    double credit = 0.0;
    double weight = 1.0;
    Score best;
    Index wins = 0;       // runs that found a better optimum
    Index since_win = 0;  // evaluations

    Index run_cost = 0;  // 0 between runs
    Score incumbent_before;
    Score run_best;

    Index leading = 0;  // 1 if the present run found the incumbent

    Index trials = 0;
    Index handed_out = 0;
  };

  double merit(std::span<const Arm> arms, Index evaluations) const;
  void end_generation(const Search& search, Incumbent& incumbent);
  void end_run(Incumbent& incumbent);

  const Tuning* tuning_;
  std::unique_ptr<Tactic> tactic_;
  double share_;
  Record record_;
  Index unanswered_ = 0;  // none between steps, so it is not saved
};

}  // namespace skerry::portfolio
