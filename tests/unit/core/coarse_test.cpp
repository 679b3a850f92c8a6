#include <gtest/gtest.h>

#include "skerry/core/random.hpp"

namespace skerry {
namespace {

TEST(CoarseDraws, AreTheHalvesOfTheStreamsWords) {
  Points x(3 * kLine, 2);
  Random(7).fill_coarse(x[0]);

  Random same(7);
  const auto half = [](std::uint64_t word) { return static_cast<std::uint32_t>(word) * 0x1p-32; };
  for (Index lane = 0; lane < kLine; ++lane) {
    const std::uint64_t word = same.word();
    EXPECT_EQ(x[0](lane), half(word >> 32));
    EXPECT_EQ(x[0](kLine + lane), half(word));
  }
  for (Index lane = 0; lane < kLine; ++lane) {
    EXPECT_EQ(x[0](2 * kLine + lane), half(same.word() >> 32));
    EXPECT_EQ(x[1](lane), 0.0);  // the odd line's other half goes nowhere
  }
}

TEST(CoarseDraws, FollowAConstantStream) {
  Point x(2 * kLine);
  Random::constant(0.625).fill_coarse(*x);
  for (const double u : (*x).coordinates()) EXPECT_EQ(u, 0.625);
}

}  // namespace
}  // namespace skerry
