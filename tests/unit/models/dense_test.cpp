#include "../../../src/models/dense.hpp"

#include <gtest/gtest.h>

#include <cmath>

#include "../../../src/models/warp.hpp"
#include "core/exponential.hpp"
#include "skerry/core/random.hpp"

namespace skerry {
namespace {

Matrix random_matrix(Index rows, Index columns) {
  Random random(rows, columns);
  Matrix a(rows, columns);
  for (Index i = 0; i < rows; ++i) {
    for (double& value : a.row(i)) value = random.normal();
  }
  return a;
}

Matrix plain_product(const Matrix& a, const Matrix& b) {
  Matrix c(a.rows(), b.columns());
  for (Index i = 0; i < a.rows(); ++i) {
    const double* left = a.row(i).data();
    double* out = c.row(i).data();
    for (Index k = 0; k < b.rows(); ++k) {
      const double* right = b.row(k).data();
      for (Index j = 0, end = b.columns(); j < end; ++j) out[j] += left[k] * right[j];
    }
  }
  return c;
}

double largest_difference(const Matrix& a, const Matrix& b) {
  double largest = 0.0;
  for (Index i = 0; i < a.rows(); ++i) {
    for (Index j = 0; j < a.columns(); ++j) {
      const double difference = std::abs(a(i, j) - b(i, j));
      if (!(difference <= largest)) largest = difference;
    }
  }
  return largest;
}

TEST(Dense, ProductsMatchPlainLoopsAcrossTileAndBlockEdges) {
  for (const auto [rows, depth, columns] :
       {std::array<Index, 3>{1, 1, 1}, {7, 3, 9}, {23, 130, 31}, {401, 5, 50}}) {
    const Matrix a = random_matrix(rows, depth);
    const Matrix b = random_matrix(depth, columns);
    const Matrix expected = plain_product(a, b);
    Matrix c = random_matrix(rows, columns);
    dense::multiply(c, dense::Into::kSet, dense::Left::plain(a), b);
    EXPECT_LT(largest_difference(c, expected), 1e-12);

    dense::multiply(c, dense::Into::kSubtract, dense::Left::transposed(Matrix::transpose_of(a)), b);
    dense::add_row_products(c, a, Matrix::transpose_of(b));
    EXPECT_LT(largest_difference(c, expected), 1e-12);
  }
}

TEST(Dense, TheFactorInvertsItsMatrix) {
  for (const Index n : {1, 8, 9, 49, 141}) {
    const Matrix root = random_matrix(n, n + 20);
    const Matrix a = plain_product(root, Matrix::transpose_of(root));
    Matrix u = a;
    ASSERT_TRUE(dense::factor(u));
    Matrix v(n, n);
    Matrix inverse(n, n);
    dense::invert_factor(u, v);
    dense::square_lower(v, inverse);
    dense::mirror(inverse);
    Matrix identity(n, n);
    for (Index i = 0; i < n; ++i) identity(i, i) = 1.0;
    EXPECT_LT(largest_difference(plain_product(a, inverse), identity), 1e-11) << n;
  }
}

TEST(Dense, AnIndefiniteMatrixHasNoFactor) {
  Matrix a(2, 2, std::array{1.0, 2.0, 2.0, 1.0});
  EXPECT_FALSE(dense::factor(a));
}

TEST(Exponential, MatchesTheStandardLibrary) {
  for (int i = -1000; i <= 1000; ++i) {
    const double a = 0.0999 * i;
    EXPECT_NEAR(lanes_of(exp_minus(Pack(a)))[0] / std::exp(-a), 1.0, 2e-14) << a;
  }
  EXPECT_EQ(lanes_of(sigmoid(Pack(1e300)))[0], 1.0);
}

TEST(Warp, IntegratesItsSlopeAndInvertsEvenWithTiedKnots) {
  const std::array knots{0.0, 1.0, 1.0, 3.0, 4.0};
  const std::array slopes{1.0, 3.0, 2.0, 2.0, 0.5};
  const Warp warp{knots, slopes};
  const Matrix x(std::array{-2.0, 0.5, 1.0, 2.0, 6.0});
  Matrix z(1, 5);
  warp.apply(x, z);
  EXPECT_EQ(z.values(), (std::vector{-2.0, 0.75, 2.0, 4.0, 8.25}));
  for (Index s = 0; s < 5; ++s) EXPECT_NEAR(warp.inverse(z(0, s)), x(0, s), 1e-14);
}

}  // namespace
}  // namespace skerry
