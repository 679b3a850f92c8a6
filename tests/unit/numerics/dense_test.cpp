#include "numerics/dense.hpp"

#include <gtest/gtest.h>

#include <cmath>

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

TEST(Dense, OuterProductsFactorColourAndSolveAtEverySize) {
  for (const Index n : {1, 7, 8, 9, 25, 70}) {
    const Matrix y = random_matrix(3 * n, n);
    Matrix c(n, n);
    dense::add_outer_products(c, 0.0, y, std::vector(3 * n, 4.0));
    dense::add_outer_products(c, 0.5, y, std::vector(3 * n, -1.0));
    Matrix u(n, n);
    ASSERT_TRUE(dense::factor_unblocked(c, u));
    const Matrix expected = plain_product(Matrix::transpose_of(y), y);
    EXPECT_LT(largest_difference(plain_product(Matrix::transpose_of(u), u), expected), 1e-11);

    Matrix images(3 * n, n);
    dense::multiply_triangular(images, dense::Left::plain(y), u);
    dense::substitute_forward(u, images);
    EXPECT_LT(largest_difference(images, y), 1e-11);
    images = plain_product(y, expected);
    dense::solve_factored(u, images);
    EXPECT_LT(largest_difference(images, y), 1e-11);
  }
}

TEST(Dense, ARowOfAProductHasTheSameBitsAloneAsInABatch) {
  const Matrix a = random_matrix(15, 300);
  const Matrix b = random_matrix(300, 37);
  Matrix batch(15, 37);
  dense::multiply_unblocked(batch, 0.0, dense::Left::plain(a), b);
  EXPECT_LT(largest_difference(batch, plain_product(a, b)), 1e-11);
  for (Index i = 0; i < 15; ++i) {
    Matrix alone(1, 37);
    dense::multiply_unblocked(alone, 0.0, dense::Left::row(a.row(i)), b);
    EXPECT_TRUE(std::ranges::equal(alone.row(0), batch.row(i)));
  }
}

TEST(Dense, WhatEigenComputesDoesNotDependOnAddresses) {
  constexpr Index kSize = 53;
  Matrix u = random_matrix(kSize, kSize);
  for (Index i = 0; i < kSize; ++i) u(i, i) += 9.0;
  const auto results_at = [&](Index offset) {
    Matrix space(1, kSize + offset);
    const std::span<double> b = space.row(0).subspan(offset);
    std::ranges::copy(u.row(0), b.begin());
    dense::substitute_back(u, {b.data(), 1, kSize, 0});
    return std::pair(std::vector(b.begin(), b.end()), dense::dot(b, b));
  };
  for (Index offset = 1; offset < kLine; ++offset) EXPECT_EQ(results_at(offset), results_at(0));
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

}  // namespace
}  // namespace skerry
