#pragma once

#include <optional>

#include "algorithms/auto/arm.hpp"
#include "algorithms/auto/steady_state.hpp"
#include "algorithms/model/history.hpp"

namespace skerry::portfolio {

// The tactics that work in generations, which take turns in proportion to their weights.
class Portfolio {
 public:
  // A batch that is being filled.
  struct Request {
    const Search& search;
    Index first_id;
    Index most;
    Population& batch;
  };

  // With a history, a trial that it holds is answered from there and is not handed out. The history
  // and the incumbent must outlive the portfolio.
  Portfolio(const Setup& setup, Incumbent& incumbent, EvaluationHistory* history);

  // Adds whole rounds' worth of trials, as far as it has any.
  void fill(const Request& request);
  // Adds trials for about this share of the request, on average.
  void share(const Request& request, double share);

  // The evaluator's latest batch, of which any points may be the portfolio's.
  void tell(const Search& search, Index first_id, const Population& batch);
  void withdraw(const Search& search, Index id);
  // A point from elsewhere, which may better the incumbent.
  void take_migrant(const Search& search, ConstRow x, Score f);

  void nominate(const Box& box, Points& finalists) const;

  void fields(Archive& archive);

 private:
  // Consecutive trials of one arm that are out.
  struct Slice {
    Arm* arm;
    Index first_id;
    Index first_trial;
    Index count;
    Index unanswered;
  };

  void weigh(const Search& search, double share);
  Arm* next_in_turn();
  void take_turn(const Request& request, Arm& arm, Index slots);
  void hand_out_untried(const Request& request, Arm& arm);
  void answer(const Search& search, Arm& arm, Index first_trial, std::span<const Score> scores);

  Setup setup_;
  Incumbent& incumbent_;
  EvaluationHistory* history_;
  std::vector<Arm> arms_;
  std::vector<Slice> slices_;
  std::optional<SteadyState> steady_state_;

  // For the request in hand.
  double allowance_per_weight_ = 0.0;
  double total_weight_ = 0.0;
  Index repeats_left_ = 0;
};

}  // namespace skerry::portfolio
