#pragma once

#include <optional>

#include "skerry/core/types.hpp"

namespace skerry {

// Consecutive ranks that share evaluations: its holders of islands, then its spare ranks.
struct Pool {
  Index broker = 0;  // the first of its ranks
  Index holders = 1;
  Index ranks = 1;

  bool has_spare_ranks() const { return ranks > holders; }
};

// One rank's place. Ranks take whole runs first, in teams; a team's ranks hold its run's islands;
// the ranks left over share the evaluations.
struct Placement {
  Index teams = 1;
  Index team_size = 1;
  std::optional<Index> team;  // none for a spare rank
  Pool pool;
};

Placement place(Index rank, Index ranks, Index runs, Index islands);

}  // namespace skerry
