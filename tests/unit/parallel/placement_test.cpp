#include "parallel/placement.hpp"

#include <gtest/gtest.h>

#include <map>

namespace skerry {
namespace {

TEST(Placement, RanksTakeRunsThenIslandsThenEvaluations) {
  EXPECT_EQ(place(0, 8, 30, 4).team_size, 1);
  EXPECT_EQ(place(0, 8, 2, 6).team_size, 4);
  EXPECT_FALSE(place(0, 8, 2, 6).pool.has_spare_ranks());
  EXPECT_EQ(place(0, 32, 1, 4).pool.ranks, 32);
  EXPECT_FALSE(place(4, 32, 1, 4).team);
}

TEST(Placement, EveryTeamAndPoolIsComplete) {
  for (Index ranks = 1; ranks < 70; ranks += 3) {
    for (const Index runs : {1, 2, 7, 100}) {
      for (const Index islands : {1, 3, 20}) {
        std::map<Index, Index> team_sizes;
        std::map<Index, Index> unseen_in_pool;
        for (Index rank = 0; rank < ranks; ++rank) {
          const Placement placement = place(rank, ranks, runs, islands);
          const Pool pool = placement.pool;
          ASSERT_EQ(placement.team.has_value(), rank < pool.broker + pool.holders);
          if (placement.team) ++team_sizes[*placement.team];
          --unseen_in_pool.try_emplace(pool.broker, pool.ranks).first->second;
        }
        const Placement first = place(0, ranks, runs, islands);
        ASSERT_EQ(std::ssize(team_sizes), first.teams);
        for (const auto& [team, size] : team_sizes) ASSERT_EQ(size, first.team_size);
        for (const auto& [broker, unseen] : unseen_in_pool) ASSERT_EQ(unseen, 0);
      }
    }
  }
}

}  // namespace
}  // namespace skerry
