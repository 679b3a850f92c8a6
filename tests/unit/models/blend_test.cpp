#include <gtest/gtest.h>

#include "models/soft_sensor.hpp"
#include "skerry/fit_report.hpp"
#include "support/samples.hpp"

namespace skerry {
namespace {

TEST(Errors, AreWorkedByHand) {
  const Errors errors = Errors::of(std::array{2.0, 4.0}, std::array{3.0, 1.0});
  EXPECT_DOUBLE_EQ(errors.rmse, std::sqrt(5.0));
  EXPECT_EQ(errors.mae, 2.0);
  EXPECT_EQ(errors.mape, 62.5);
  EXPECT_EQ(errors.max, 3.0);
  EXPECT_DOUBLE_EQ(errors.r2, -4.0);
  EXPECT_TRUE(std::isnan(Errors::of(std::array{0.0, 1.0}, std::array{1.0, 1.0}).mape));
}

TEST(Weights, CancelOppositeErrorsAndDropAUselessCandidate) {
  const std::vector y(1000, 0.0);
  const CandidatePredictions by_candidate{std::vector(1000, 3.0), std::vector(1000, -1.0),
                                          std::vector(1000, 900.0)};
  const std::vector<Index> cases = indices(1000);
  const std::vector weights =
      weigh({by_candidate[0], by_candidate[1]}, y, cases, Mixing::kAverage, false);
  EXPECT_NEAR(weights[0], 0.25, 1e-3);
  EXPECT_EQ(weigh(by_candidate, y, cases, Mixing::kAverage, false)[2], 0.0);
  EXPECT_EQ(weigh(by_candidate, y, cases, Mixing::kChoose, false), (std::vector{0.0, 1.0, 0.0}));
}

TEST(Support, EndsWhereInputsStopMovingTogether) {
  Samples samples = testing::curved_samples(200, 2, 0.0);
  for (Index s = 0; s < 200; ++s) {
    samples.x(1, s) = samples.x(0, s) + 1e-4 * (samples.x(1, s) - 3050);
  }
  const Support support = Support::of(samples.x);
  const auto remoteness =
      SupportGauge(support).remoteness(Matrix(2, 2, std::array{0.5, 0.4, 0.5, 0.6}));
  EXPECT_LT(remoteness[0], 1.0);
  EXPECT_GT(remoteness[1], 10.0);
}

}  // namespace
}  // namespace skerry
