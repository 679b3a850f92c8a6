#include "data/dataset.hpp"

#include <gtest/gtest.h>

#include <cmath>
#include <functional>

#include "core/text.hpp"
#include "support/tables.hpp"

namespace skerry::testing {
namespace {

using Names = std::vector<std::string>;

// Forty rows, each of a lively y and a, and then the cells that `more` gives.
std::string log_with(const std::string& names, const std::function<std::string(int)>& more) {
  std::string bytes = "y,a," + names + "\n";
  for (int r = 0; r < 40; ++r) {
    bytes += fmt::format("{},{},{}\n", 50 + r * 7 % 11, r * 3 % 7, more(r));
  }
  return bytes;
}

Dataset dataset_of(const std::string& bytes,
                   const DatasetOptions& question = {.target = "y", .inputs = {}, .ignored = {}}) {
  return make_dataset(table_of(bytes), {}, question);
}

Index gaps_in(const Dataset& dataset) { return std::ssize(dataset.train_details.gap_cases); }

bool mentions(const Dataset& dataset, std::string_view text) {
  return join(dataset.notes, "\n").find(text) != std::string::npos;
}

std::function<std::string(int)> once(const std::string& cell, int offset = 0) {
  return [=](int r) { return r == 5 ? cell : std::to_string(offset + r * 37 % 900); };
}

TEST(Screening, ACodeIsAGapOnlyFarFromTheReadings) {
  EXPECT_EQ(gaps_in(dataset_of(log_with("b", once("-9999")))), 1);
  EXPECT_EQ(gaps_in(dataset_of(log_with("b", once("-999")))), 1);
  EXPECT_EQ(gaps_in(dataset_of(log_with("b", once("99999")))), 1);
  EXPECT_EQ(gaps_in(dataset_of(log_with("b", once("999")))), 0);
  EXPECT_EQ(gaps_in(dataset_of(log_with("b", once("-999", -500)))), 0);
  EXPECT_EQ(gaps_in(dataset_of(log_with("b", once("-9999")), {"y", {}, {}, 0, true})), 0);

  const Dataset wild = dataset_of(log_with("b", once("-8000")));
  EXPECT_EQ(gaps_in(wild), 0);
  EXPECT_TRUE(mentions(wild, "-8000 on line 7"));
  EXPECT_TRUE(mentions(wild, "'b=-8000'"));
  const auto mostly_zero = [](int r) { return r < 2 ? std::to_string(100 + r) : "0"; };
  EXPECT_FALSE(mentions(dataset_of(log_with("b", mostly_zero)), "warning"));
}

TEST(Screening, AnUnlabelledRowOfSumsIsLeftOut) {
  const std::string bytes = log_with("b", [](int r) { return r % 2 == 0 ? "1" : "2"; });
  EXPECT_EQ(dataset_of(bytes + "2203,120,60\n").train.size(), 40);
  EXPECT_EQ(dataset_of(bytes + "55,3,70\n").train.size(), 41);
}

TEST(Screening, AFrozenTargetIsAGapAndAFrozenInputIsNamed) {
  const auto held_at = [](int value) {
    const std::string bytes = log_with("b", [](int r) { return std::to_string(r * 5 % 13); });
    std::string held;
    for (int r = 0; r < 25; ++r) held += fmt::format("{},{},{}\n", value, r % 7, r % 5);
    return bytes + held;
  };
  EXPECT_EQ(dataset_of(held_at(55)).dropped, 24);
  EXPECT_EQ(dataset_of(held_at(70)).dropped, 0);  // at its limit

  const Dataset as_input = dataset_of(held_at(55), {"a", {}, {}});
  EXPECT_EQ(as_input.dropped, 0);
  EXPECT_TRUE(mentions(as_input, "y (lines 42 to 66)"));
}

TEST(Screening, CountersAndEarlierPredictionsAreNoInputs) {
  const auto counted = [](int r) { return std::to_string(r + 1); };
  EXPECT_EQ(dataset_of(log_with("No.", counted)).left_out, Names{"No."});
  const auto repeats_one = [](int r) { return std::to_string(r < 20 ? r : r - 1); };
  EXPECT_EQ(dataset_of(log_with("RECORD", repeats_one)).left_out, Names{"RECORD"});
  EXPECT_EQ(dataset_of(log_with("NO", once("3"))).left_out, Names{});
  EXPECT_EQ(dataset_of(log_with("dose", counted)).left_out, Names{});
  EXPECT_TRUE(mentions(dataset_of(log_with("year", counted), {"y", {}, {}, 2}), "counts time"));
  EXPECT_EQ(dataset_of("," + log_with("b", counted).substr(2), {"a", {}, {}}).map.inputs,
            Names{"b"});
  EXPECT_EQ(dataset_of(log_with("prediction,lower_90,upper_90,outside_range",
                                [](int) { return "2,1,3,0"; }))
                .map.inputs,
            Names{"a"});
}

TEST(Screening, CopiesOfTheTargetAndConstantsAreNamed) {
  const Dataset dataset = dataset_of(log_with(
      "ppm,drum", [](int r) { return fmt::format("{:.3f},5", (50 + r * 7 % 11) / 2.05); }));
  EXPECT_TRUE(mentions(dataset, "known first: ppm"));
  EXPECT_TRUE(mentions(dataset, "its effect: drum"));
  EXPECT_EQ(dataset_of(log_with("b", once("3"))).notes, Names{});
}

}  // namespace
}  // namespace skerry::testing
