// The TLBO family against the published and prototype figures: 30 variables, 40 members in all,
// 1000 generations, medians over seeds. Tiny values agree to some orders of magnitude, others to
// 3x.
#include <gtest/gtest.h>

#include "support/plans.hpp"

namespace skerry::testing {
namespace {

double centred(const std::string& recipe, std::string_view function, Index dimension = 30) {
  return median_best(recipe, classic(function, dimension, false), generations(1000), 15);
}

double shifted(const std::string& recipe, std::string_view function) {
  return median_best(recipe, classic(function, 30), generations(1000), 15);
}

void expect_within_factor(double value, double figure, double factor) {
  EXPECT_GT(value, figure / factor);
  EXPECT_LT(value, figure * factor);
}

TEST(PaperFigures, TlboOnTheCentredSphere) {
  expect_within_factor(centred("tlbo form=paper", "sphere", 10), 2e-238, 1e8);
  expect_within_factor(centred("tlbo form=paper", "sphere", 30), 3e-213, 1e5);
  expect_within_factor(centred("tlbo form=paper", "sphere", 50), 1e-207, 1e5);
  expect_within_factor(centred("tlbo form=paper update=batch", "sphere"), 6e-163, 1e5);
}

TEST(PaperFigures, EtlboAndCgTlboReachExactZeros) {
  for (const std::string method : {"etlbo", "cg-tlbo"}) {
    for (const char* function : {"sphere", "rastrigin", "griewank"}) {
      EXPECT_EQ(centred(method + " form=paper", function), 0.0) << method << ' ' << function;
    }
    EXPECT_LT(centred(method + " form=paper", "ackley"), 1e-15) << method;
  }
}

TEST(PaperFigures, PaperFormsLoseTheirEdgeWhenTheOptimumMoves) {
  expect_within_factor(shifted("tlbo form=paper", "rastrigin"), 110, 3);
  expect_within_factor(shifted("etlbo form=paper", "rastrigin"), 150, 3);
  expect_within_factor(shifted("etlbo form=paper", "sphere"), 28, 10);
  expect_within_factor(shifted("cg-tlbo form=paper", "rastrigin"), 330, 3);
  expect_within_factor(shifted("cg-tlbo form=paper", "sphere"), 4.7e4, 3);
}

TEST(PaperFigures, DefaultFormsSolveTheShiftedSphere) {
  for (const std::string method : {"tlbo", "etlbo", "cg-tlbo"}) {
    EXPECT_LT(shifted(method, "sphere"), 1e-22) << method;
    EXPECT_LT(shifted(method + " update=sequential", "sphere"), 1e-22) << method;
  }
}

TEST(PaperFigures, DefaultFormsOnTheShiftedRastrigin) {
  expect_within_factor(shifted("tlbo", "rastrigin"), 61, 3);
  expect_within_factor(shifted("etlbo", "rastrigin"), 95, 3);
  expect_within_factor(shifted("cg-tlbo", "rastrigin"), 53, 3);
}

TEST(PaperFigures, GenerationsCostWhatThePapersSay) {
  const auto cost = [](const std::string& recipe) {
    return solve(recipe, classic("sphere", 3), generations(10)).evaluations - 40;
  };
  EXPECT_EQ(cost("tlbo"), 800);
  EXPECT_EQ(cost("etlbo"), 600);
  EXPECT_EQ(cost("cg-tlbo form=paper"), 600);
  EXPECT_EQ(cost("cg-tlbo"), 1000);
}

}  // namespace
}  // namespace skerry::testing
