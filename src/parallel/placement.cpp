#include "parallel/placement.hpp"

#include <algorithm>

#include "islands/communicator.hpp"

namespace skerry {

Placement place(Index rank, Index ranks, Index runs, Index islands) {
  // Enough islands to fill the gaps in each other's batches; few enough for one broker to hold.
  constexpr Index kHoldersPerPool = 8;

  Placement placement;
  placement.teams = std::min(runs, ranks);
  placement.team_size = std::min(islands, ranks / placement.teams);
  const Index holder_count = placement.teams * placement.team_size;
  const Index pools = ceil_div(holder_count, kHoldersPerPool);
  const Blocks holders{holder_count, pools};
  const Blocks spares{ranks - holder_count, pools};

  Index pool = 0;
  while (holders.first(pool + 1) + spares.first(pool + 1) <= rank) ++pool;
  placement.pool = {holders.first(pool) + spares.first(pool), holders.size(pool),
                    holders.size(pool) + spares.size(pool)};
  const Index in_pool = rank - placement.pool.broker;
  if (in_pool < holders.size(pool)) {
    placement.team = (holders.first(pool) + in_pool) / placement.team_size;
  }
  return placement;
}

}  // namespace skerry
