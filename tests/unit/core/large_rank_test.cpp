#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <functional>
#include <numeric>

#include "skerry/core/random.hpp"
#include "skerry/core/score.hpp"

namespace skerry {
namespace {

TEST(Rank, LargePopulationsMatchAStableSort) {
  Random random(3);
  const auto few = [&] { return static_cast<double>(random.below(4)); };
  const std::vector<std::function<Score()>> kinds = {
      [&] {
        return Score{0, random.normal()};
      },
      [&] {
        return Score{0, std::copysign(few(), random.normal())};
      },  // ties, and both zeros
      [&] {
        return Score{0, random.normal() * std::pow(10.0, 600 * random.uniform() - 300)};
      },
      [&] {
        return Score{0, random.below(100) == 0 ? 1e9 : -7 + 1e-13 * random.uniform()};
      },
      [&] {
        return random.coin() ? Score{} : Score{few(), random.normal()};
      }};
  for (const Index n : {193, 1000, 20'001}) {
    for (const auto& kind : kinds) {
      Scores f(n);
      std::ranges::generate(f, kind);
      std::vector<Index> expected(n);
      std::iota(expected.begin(), expected.end(), 0);
      std::ranges::stable_sort(expected, [&f](Index a, Index b) { return f[a] < f[b]; });

      std::vector<Index> order(n);
      rank(f, order);

      EXPECT_TRUE(order == expected) << n << " of kind " << &kind - kinds.data();
    }
  }
}

}  // namespace
}  // namespace skerry
