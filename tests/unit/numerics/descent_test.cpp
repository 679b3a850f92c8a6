#include <gtest/gtest.h>

#include <algorithm>

#include "numerics/quadratic_program.hpp"

namespace skerry {
namespace {

Points rows_of(const std::vector<std::vector<double>>& rows) {
  Points points(std::ssize(rows[0]), 0);
  for (const auto& row : rows) points.push_back(row);
  return points;
}

TEST(QuadraticProgram, ReleasesAConstraintThatStopsBinding) {
  // The nearest point to (4, 3) with 0.6 x + 0.8 y and x below the limits, and y <= 1.
  const Points normals = rows_of({{0.6, 0.8}, {1, 0}});
  const Points rows = rows_of({{-4, -3}, {-9, -9}, {9, 1}});
  const InverseHessian identity(2);
  QuadraticProgram program(2);
  Point p(2);
  std::vector<double> multipliers(2);

  std::vector limits{-0.1, -1.0};
  ASSERT_TRUE(
      program.solve(identity, rows[0], {normals, limits, rows[1], rows[2]}, *p, multipliers));
  EXPECT_NEAR((*p)(0), -1.0, 1e-12);
  EXPECT_NEAR((*p)(1), 0.625, 1e-12);

  limits = {-1.0, -4.0};
  ASSERT_TRUE(
      program.solve(identity, rows[0], {normals, limits, rows[1], rows[2]}, *p, multipliers));
  EXPECT_NEAR((*p)(0), -4.0, 1e-12);
  EXPECT_NEAR((*p)(1), 1.0, 1e-12);
  EXPECT_EQ(multipliers[0], 0.0);
  EXPECT_NEAR(multipliers[1], 8.0, 1e-12);

  limits = {0.0, -10.0};
  EXPECT_FALSE(
      program.solve(identity, rows[0], {normals, limits, rows[1], rows[2]}, *p, multipliers));
}

TEST(Descent, FindsTheEndOfRosenbrocksValley) {
  const Descent descent = descend(
      [](auto x, auto gradient) {
        const double gap = x[1] - x[0] * x[0];
        gradient[0] = 2.0 * (x[0] - 1.0) - 400.0 * gap * x[0];
        gradient[1] = 200.0 * gap;
        return (x[0] - 1.0) * (x[0] - 1.0) + 100.0 * gap * gap;
      },
      {-1.2, 1.0}, 1000, 1e-16);
  EXPECT_NEAR(descent.x[0], 1.0, 1e-5);
  EXPECT_TRUE(std::ranges::is_sorted(descent.values, std::greater()));
}

}  // namespace
}  // namespace skerry
