#include "skerry/core/score.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "skerry/core/random.hpp"

namespace skerry {
namespace {

TEST(Score, RanksByViolationThenValueWithFailuresLast) {
  const Scores ascending = {{0, -1e300}, {0, 5}, {0.1, -7}, {0.1, 2}, {1e300, -9}, {}};
  for (std::size_t i = 0; i < ascending.size(); ++i) {
    for (std::size_t k = 0; k < ascending.size(); ++k) {
      EXPECT_EQ(ascending[i] < ascending[k], i < k);
    }
  }
}

TEST(Score, RankBestAndWorstMatchAStableSort) {
  Random random(1);
  for (int trial = 0; trial < 400; ++trial) {
    Scores f(1 + random.below(trial % 2 == 0 ? 45 : 400));
    for (Score& score : f) {
      const auto value = static_cast<double>(random.below(30) - 15);
      const bool mixed = trial % 3 == 0;
      score = mixed && random.below(8) == 0 ? Score{}
                                            : Score{mixed && random.coin() ? 1.0 : 0.0, value};
    }
    std::vector<Index> expected(f.size());
    std::iota(expected.begin(), expected.end(), 0);
    std::ranges::stable_sort(expected, [&](Index a, Index b) { return f[a] < f[b]; });

    std::vector<Index> order(f.size());
    rank(f, order);

    ASSERT_EQ(order, expected);
    ASSERT_EQ(best_of(f), expected.front());
    ASSERT_EQ(worst_of(f), expected.back());
  }
}

TEST(Score, GainsAndNumbersLeaveFailuresOut) {
  EXPECT_EQ(gain({0, 5}, {0, 3}), 2);
  EXPECT_EQ(gain({4, 1}, {1, 9}), 3);
  EXPECT_EQ(gain({0, 3}, {0, 5}), 0);
  EXPECT_EQ(gain({}, {0, 5}), 0);

  std::vector<double> numbers(4);
  to_numbers(Scores{{0, -2}, {0.5, -90}, {}, {0, 3}}, numbers);
  EXPECT_EQ(numbers[0], -2);
  EXPECT_EQ(numbers[1], 3.5);
  EXPECT_TRUE(std::isnan(numbers[2]));
}

}  // namespace
}  // namespace skerry
