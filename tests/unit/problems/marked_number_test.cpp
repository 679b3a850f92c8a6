#include "problems/outside/marked_number.hpp"

#include <gtest/gtest.h>

#include <cmath>

#include "skerry/core/random.hpp"

namespace skerry::outside {
namespace {

std::optional<MarkedNumber::Found> found_in(std::string_view text, const std::string& marker,
                                            Random& random, Index longest_piece) {
  MarkedNumber number(marker);
  while (!text.empty()) {
    const std::string_view piece = text.substr(0, 1 + random.below(longest_piece));
    number.feed(piece);
    text.remove_prefix(piece.size());
  }
  return number.find({"pm ="});
}

TEST(MarkedNumber, IsTheFirstAfterTheLastMarkerHoweverTheTextIsCut) {
  const std::string filler(40'000, 'x');
  const std::vector<std::pair<std::string, std::optional<double>>> cases = {
      {"gain = 1\ngain = 81.5 dB\npm = 60\n", 81.5},
      {"gain =-2.5e-3", -2.5e-3},
      {"gain = v(out2): .5, 7", 0.5},
      {"gain =\r\n\r\n  1.25D+02\r\n", 125.0},
      {"gain = 1.5-100", 1.5e-100},
      {"gain = 12em", 12.0},
      {"gain = 3. and", 3.0},
      {"gain = 4\n" + filler + "\n", 4.0},
      {"gain = 4\n" + filler + "\ngain = 5", 5.0},
      {"gain = -inf 3", -kInfinity},
      {"gain = info 3", 3.0},
      {"gain = failed\npm = 60\n", std::nullopt},
      {"gain = ****** 60\n", std::nullopt},
      {"gain = 4\ngain =", std::nullopt},
      {"gain \t     = 7\nmeas gain when g=0\n", 7.0},
      {"meas gain = max when g=0 failed!\n", std::nullopt},
      {"gain 4", std::nullopt}};
  Random random(1);
  for (const auto& [text, expected] : cases) {
    for (const Index longest : {1, 3, 10, 100'000}) {
      const auto found = found_in(text, "gain =", random, longest);
      EXPECT_EQ(found ? std::optional(found->value) : std::nullopt, expected) << text.substr(0, 40);
    }
  }
}

TEST(MarkedNumber, NanIsNotPassedOverAndTheLineIsKept) {
  Random random(1);
  const auto found = found_in("start\n  dc gain = nan 5\nend", "gain =", random, 4).value();
  EXPECT_TRUE(std::isnan(found.value));
  EXPECT_EQ(found.line, "dc gain = nan 5");
}

}  // namespace
}  // namespace skerry::outside
