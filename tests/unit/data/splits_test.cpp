#include "data/splits.hpp"

#include <gtest/gtest.h>

#include <algorithm>

#include "data/scaling.hpp"

namespace skerry {
namespace {

// Case s has the value s / copies.
Samples counting(Index count, Index copies = 1) {
  Samples samples{Matrix(1, count), {}, indices(count)};
  for (Index s = 0; s < count; ++s) {
    const Index value = s / copies;
    samples.y.push_back(samples.x(0, s) = value);
  }
  return samples;
}

TEST(Folds, HoldEachCaseOutOnceAndKeepCopiesTogether) {
  for (const Index count : {8, 21, 102}) {
    std::vector<Index> held_out;
    for (const Fold& fold : make_folds(counting(2 * count, 2), Split::kShuffled, 7)) {
      EXPECT_EQ(fold.learnt.size() + fold.held_out.size(), 2 * count);
      for (const Index s : fold.held_out) EXPECT_EQ(std::ranges::count(fold.learnt, s ^ 1), 0);
      held_out.insert(held_out.end(), fold.held_out.begin(), fold.held_out.end());
    }
    std::ranges::sort(held_out);
    EXPECT_EQ(held_out, indices(2 * count));
  }
}

TEST(Folds, ForwardOnesNeverLookAhead) {
  for (const Index count : {8, 9, 77, 10'001}) {
    const std::vector<Fold> folds = make_folds(counting(count), Split::kForward, 1);
    for (const Fold& fold : folds) EXPECT_EQ(fold.learnt.back() + 1, fold.held_out.front());
    EXPECT_EQ(folds.back().held_out.back(), count - 1);
  }
}

TEST(Folds, GroupsGetBlocksAndLogsGoForward) {
  EXPECT_EQ(split_for_serial(counting(100, 5)), Split::kBlocks);
  EXPECT_EQ(split_for_serial(counting(100)), Split::kForward);
  EXPECT_EQ(make_folds(counting(10), Split::kBlocks, 1)[1].held_out, (std::vector<Index>{2, 3}));
}

TEST(Scaling, TakesTheRangeToPlusMinusOneAndAConstantToZero) {
  const Matrix x(2, 3, std::array{2.0, 4.0, 10.0, 0.1, 0.1, 0.1});
  EXPECT_EQ(scaled(x, scales_of(x, Scale::of_range)).values(),
            (std::vector{-1.0, -0.5, 1.0, 0.0, 0.0, 0.0}));
  EXPECT_EQ(Scale::of_spread(x.row(1)).factor, 0.0);
}

}  // namespace
}  // namespace skerry
