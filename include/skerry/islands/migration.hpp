#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "skerry/core/score.hpp"

namespace skerry {

enum class Migration { kNone, kRing, kTorus, kFull, kShuffle, kGroup };

const std::vector<std::string>& migration_names();
const std::string& name_of(Migration migration);
Migration find_migration(std::string_view name);

// Whether it deals the whole population out afresh, rather than copying a few of the best.
constexpr bool deals(Migration migration) {
  return migration == Migration::kShuffle || migration == Migration::kGroup;
}

// Entry `slot` of the scores that island `from` reported goes to island `to`.
struct Move {
  Index from;
  Index slot;
  Index to;
  Score score;
};

// Decides an exchange from scores alone, so every rank reaches the same moves without talking.
class MovePlanner {
 public:
  // Island k reports sizes[k] scores: all its members' for a deal, otherwise its best few.
  MovePlanner(Migration migration, std::vector<Index> sizes);

  // `scores` holds the islands' reports one after another.
  // A deal ranks them all and gives rank q to island q mod K, skipping full islands; members that
  // stay are left out. Otherwise each island takes, of what its neighbours report, the best few.
  std::span<const Move> plan(std::span<const Score> scores);

  // After a deal: where the best of all was.
  Move best() const { return move(order_[0], 0); }

 private:
  Move move(Index entry, Index to) const {
    return {island_of_[entry], entry - first_[island_of_[entry]], to, scores_[entry]};
  }
  std::span<const Move> plan_deal();
  void plan_full();
  void plan_neighbours();
  void take_best(std::span<const Index> ranked, Index island);

  Migration migration_;
  std::vector<Index> sizes_;
  std::vector<Index> first_;                 // each island's first entry
  std::vector<Index> island_of_;             // each entry's island
  std::vector<Index> dealt_to_;              // each rank's destination in a deal
  std::vector<std::vector<Index>> offered_;  // the entries that each island's neighbours report

  std::span<const Score> scores_;
  std::vector<Index> order_;
  std::vector<Move> moves_;
};

// The islands that send to this one: its predecessor on a ring; on a torus, its four neighbours in
// the squarest grid that the islands fill.
std::vector<Index> neighbours(Migration migration, Index island, Index islands);

}  // namespace skerry
