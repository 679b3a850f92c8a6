#include "skerry/core/random.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <set>

#include "skerry/core/archive.hpp"

namespace skerry {
namespace {

std::uint64_t plain_xoshiro(std::array<std::uint64_t, 4>& s) {
  const std::uint64_t result = std::rotl(s[0] + s[3], 23) + s[0];
  s = {s[0] ^ s[1] ^ s[3], s[0] ^ s[1] ^ s[2], s[0] ^ s[2] ^ (s[1] << 17),
       std::rotl(s[1] ^ s[3], 45)};
  return result;
}

// Kolmogorov and Smirnov's distance; 1.95 / sqrt(n) is its 0.1% point.
template <class Cdf>
void expect_distribution(std::vector<double> sample, Cdf cdf) {
  std::ranges::sort(sample);
  const auto n = static_cast<double>(sample.size());
  double distance = 0.0;
  for (std::size_t i = 0; i < sample.size(); ++i) {
    distance = std::max(distance, std::abs(cdf(sample[i]) - (static_cast<double>(i) + 0.5) / n));
  }
  EXPECT_LT(distance, 1.95 / std::sqrt(n));
}

TEST(Random, SplitMixGivesThePublishedSequence) {
  std::uint64_t state = 1234567;
  EXPECT_EQ(split_mix(state), 6457827717110365317U);
  EXPECT_EQ(split_mix(state), 3203168211198807973U);
  EXPECT_EQ(split_mix(state), 9817491932198370423U);
}

TEST(Random, GivesThePublishedXoshiroSequence) {
  Random::State state{};
  for (std::uint64_t w = 0; w < 4; ++w) state[w].fill(w + 1);
  Random random(state);
  for (const std::uint64_t expected : {41943041ULL, 58720359ULL, 3588806011781223ULL,
                                       3591011842654386ULL, 9228616714210784205ULL}) {
    for (Index lane = 0; lane < kLine; ++lane) EXPECT_EQ(random.word(), expected);
  }
}

TEST(Random, EachLaneMatchesThePlainGenerator) {
  std::uint64_t seeder = 9;
  Random::State state{};
  std::array<std::array<std::uint64_t, 4>, kLine> plain{};
  for (Index lane = 0; lane < kLine; ++lane) {
    for (Index w = 0; w < 4; ++w) plain[lane][w] = state[w][lane] = split_mix(seeder);
  }
  Random random(state);
  Point x(800);
  random.fill_uniform(*x);
  for (Index i = 0; i < 800; ++i) ASSERT_EQ((*x)(i), to_unit(plain_xoshiro(plain[i % kLine])));
  for (Index i = 0; i < 800; ++i) ASSERT_EQ(random.word(), plain_xoshiro(plain[i % kLine]));
}

TEST(Random, SeedsAndIslandsHaveStreamsOfTheirOwn) {
  std::set<std::uint64_t> firsts;
  for (std::uint64_t seed = 0; seed < 40; ++seed) {
    for (std::uint64_t island = 0; island < 40; ++island) {
      firsts.insert(Random(seed, island).word());
    }
  }
  EXPECT_EQ(firsts.size(), 1600U);
}

TEST(Random, DrawsFollowTheirDistributions) {
  Random random(3);
  const auto sample = [](auto draw) {
    std::vector<double> values(20'000);
    std::ranges::generate(values, draw);
    return values;
  };
  expect_distribution(sample([&] { return random.uniform(); }), [](double x) { return x; });
  expect_distribution(sample([&] { return random.normal(); }),
                      [](double x) { return std::erfc(-x / std::sqrt(2.0)) / 2; });
  expect_distribution(sample([&] { return random.cauchy(); }),
                      [](double x) { return 0.5 + std::atan(x) / std::numbers::pi; });
}

TEST(Random, NormalRowsHaveZeroPadding) {
  Random random(4);
  Points z(5, 3);
  random.fill_normal(z, 3);
  for (Index i = 0; i < 3; ++i) {
    for (Index d = 0; d < kLine; ++d) EXPECT_EQ(z[i](d) == 0.0, d >= 5);
  }
}

TEST(Random, PartnersAreUniformAmongTheOthers) {
  Random random(5);
  std::array<int, 4> counts{};
  for (int i = 0; i < 9000; ++i) ++counts.at(random.below_except(4, 1));
  EXPECT_EQ(counts[1], 0);
  for (const int k : {0, 2, 3}) EXPECT_NEAR(counts[k], 3000, 180);
}

TEST(Random, ContinuesFromSavedState) {
  Random random(6);
  random.normal();
  random.uniform();
  Random copy(0);
  load_bytes(to_bytes(random), copy);
  for (int i = 0; i < 300; ++i) {
    ASSERT_EQ(copy.normal() + copy.uniform(), random.normal() + random.uniform());
  }
}

TEST(Simd, TurnsMatchTheCLibrary) {
  Random random(7);
  for (int i = 0; i < 5000; ++i) {
    const double t = 200 * random.uniform() - 100;
    const long double angle = 2 * std::numbers::pi_v<long double> * t;
    ASSERT_NEAR(lanes_of(cos_turns(Pack(t)))[0], static_cast<double>(std::cos(angle)), 2e-15);
    ASSERT_NEAR(lanes_of(sin_turns(Pack(t)))[0], static_cast<double>(std::sin(angle)), 2e-15);
  }
  EXPECT_EQ(lanes_of(cos_turns(Pack(3.0)))[0], 1.0);
}

}  // namespace
}  // namespace skerry
