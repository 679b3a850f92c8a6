#include <fmt/ranges.h>
#include <gtest/gtest.h>

#include <cmath>

#include "data/dataset.hpp"
#include "data/delays.hpp"
#include "data/encoder.hpp"
#include "skerry/core/random.hpp"
#include "support/tables.hpp"

namespace skerry::testing {
namespace {

TEST(Encoder, LagsBridgeNeitherAMissingTargetNorAGapInTime) {
  Table table;
  table.add_numbers("y", {1, 2, kNaN, 4, 5, 6, 7});
  table.add_numbers("u", {10, 20, 30, 40, kNaN, 60, 70});
  table.add_words("coal", {"peat", "HARD", "peat", "peat", "wood", "peat", "hard"});
  FeatureMap map;
  map.target = "y";
  map.inputs = {"u", "coal"};
  map.words = {{}, {"peat", "hard"}};
  map.lags = 1;
  map.time.measure_steps(std::array{0.0, 1.0});
  map.list_features();

  Encoder encoder(map, {});
  encoder.bind(table.header, true);
  std::vector<std::string> rows;
  std::vector<double> values(map.size());
  for (const double time : {0, 1, 2, 3, 4, 9, 10}) {
    encoder.push(table, std::ssize(rows), time);
    rows.push_back(encoder.write_features(values) ? fmt::format("{}", fmt::join(values, " ")) : "");
  }
  EXPECT_EQ(rows, (std::vector<std::string>{"", "20 1 1 10", "30 0 2 20", "", "nan nan 4 40", "",
                                            "70 1 6 60"}));
  EXPECT_EQ(encoder.place(), 11);
  EXPECT_EQ(map.name_of(map.features[1]), "coal=hard");
}

TEST(Imputer, GivesTheConditionalMeanAndDeviation) {
  Random random(1);
  Matrix x(2, 4000);
  for (Index s = 0; s < x.columns(); ++s) {
    const double a = random.normal();
    x(0, s) = s % 5 == 0 ? kNaN : a;
    x(1, s) = s % 5 == 1 ? kNaN : 10.0 + 4.0 * a + 3.0 * random.normal();
  }
  std::array features{1.0, kNaN};
  const Matrix directions = Imputer::of(x).fill(features, 7);
  EXPECT_NEAR(features[1], 14.0, 0.2);
  EXPECT_NEAR(std::abs(directions(1, 0)), 3.0, 0.15);
  EXPECT_EQ(directions(0, 0), 0.0);
}

TEST(Imputer, UsesNeighboursInEveryBlock) {
  Random random(1);
  Matrix x(300, 1000);
  for (Index s = 0; s < x.columns(); ++s) {
    for (Index j = 0; j < x.rows(); ++j) x(j, s) = j % 2 == 0 ? random.normal() : -x(j - 1, s);
  }
  Matrix one = x.pick_columns(std::array<Index, 1>{7});
  for (const Index j : {1, 129, 299}) one(j, 0) = kNaN;
  Imputer::of(x).fill(one);
  for (const Index j : {1, 129, 299}) EXPECT_NEAR(one(j, 0), x(j, 7), 0.15);
}

// Three smooth inputs at delays 0 to 9, under a target that also drifts.
TEST(Delays, AreFoundExactlyDespiteDrift) {
  for (const std::uint64_t seed : {1, 2, 3, 4, 5}) {
    Random random(seed);
    Matrix inputs(3, 610);
    for (Index j = 0; j < 3; ++j) {
      for (Index t = 1; t < 610; ++t) {
        inputs(j, t) = 0.95 * inputs(j, t - 1) + 0.3 * random.normal();
      }
    }
    Samples samples{Matrix(30, 600), {}, {}};
    double drift = 0.0;
    for (Index s = 0; s < 600; ++s) {
      for (Index j = 0; j < 30; ++j) samples.x(j, s) = inputs(j / 10, s + 10 - j % 10);
      drift += 0.1 * random.normal();
      samples.y.push_back(2.0 * samples.x(6, s) - samples.x(13, s) + drift +
                          0.05 * random.normal());
    }
    EXPECT_EQ(find_delays(samples), (std::vector<Index>{6, 13})) << seed;
  }
}

// Whether a target with these values is taken as held, beside an input with those.
template <class Target, class Input>
bool is_held(Target target, Input input) {
  std::vector<double> y;
  std::vector<double> u;
  for (int r = 0; r < 600; ++r) {
    y.push_back(target(r));
    u.push_back(input(r));
  }
  Table table;
  table.add_numbers("y", y);
  table.add_numbers("u", u);
  return make_dataset(table, {}, {"y"}).held;
}

TEST(HeldValues, AreToldFromOtherRepeats) {
  const auto noise = [](int k) { return to_unit(mix(1, k)); };
  const auto lab = [&](int r) { return 5.0 + noise(r / 6); };
  const auto moving = [&](int r) { return noise(r + 1000); };
  EXPECT_TRUE(is_held(lab, moving));
  EXPECT_TRUE(is_held([&](int r) { return std::round(4.0 * lab(r)); }, moving));
  EXPECT_TRUE(is_held([&](int r) { return lab(r + 9.0 * std::sin(r / 11.0) + 9.0); }, moving));

  EXPECT_FALSE(is_held(lab, [&](int r) { return lab(r) + 0.01 * moving(r); }));  // replicates
  EXPECT_FALSE(is_held(
      [](int r) { return std::round(50.0 + 9.0 * std::sin(r / 40.0) + 4.0 * std::sin(r / 17.0)); },
      moving));
  EXPECT_FALSE(is_held([&](int r) { return r % 50 < 40 ? 0.0 : noise(r); }, moving));  // off
  EXPECT_FALSE(is_held([](int r) { return r / 6; }, moving));                          // sorted
}

}  // namespace
}  // namespace skerry::testing
