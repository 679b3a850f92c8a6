#pragma once

#include <deque>
#include <span>
#include <vector>

#include "islands/communicator.hpp"
#include "islands/island.hpp"

namespace skerry {

// Carries out a run's migration on the islands of one rank.
class Exchange {
 public:
  Exchange(const RunPlan& plan, Communicator& communicator, std::deque<Island>& ours, News& news);

  // The most scores that an island reports.
  Index most_reported() const { return most_reported_; }
  // Writes what our i-th island reports: every score for a deal, otherwise its best few.
  void report(Index i, Score* scores);

  // Moves the members. Island k's report starts at reports + k * stride.
  void run(const Score* reports, Index stride, Index generation);

  // What our i-th island has received, thinned.
  std::vector<MigrationRow>& log(Index i) { return logs_[i]; }
  Thinning& thinning() { return logged_; }

 private:
  bool is_ours(Index island) const {
    return static_cast<std::size_t>(island - first_) < islands_.size();
  }
  Island& island(Index k) const { return *islands_[k - first_]; }
  void publish_teacher();
  void publish_mean();
  void transport(std::span<const Move> moves);
  void log_arrivals(std::span<const Move> moves, Index generation);
  void settle_dealt(std::span<const Move> moves);
  void settle_migrants(std::span<const Move> moves);

  const RunPlan& plan_;
  Communicator& communicator_;
  News& news_;
  Blocks blocks_;
  Index first_;
  std::vector<Island*> islands_;  // ours

  std::vector<Index> sizes_;
  Index most_reported_;
  MovePlanner planner_;
  Scores scores_;

  // For each of our islands, `most_reported_` slots: those reported, or those vacated in a deal.
  std::vector<Index> slots_;
  std::vector<Index> vacated_;
  std::vector<Index> order_;
  Points inbox_;
  Points sums_;
  std::vector<RowTransfer> outgoing_;
  std::vector<RowTransfer> incoming_;

  Thinning logged_;
  std::vector<std::vector<MigrationRow>> logs_;
};

}  // namespace skerry
