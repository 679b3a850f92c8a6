// The kernels of src/numerics beside Eigen's, for docs/performance.md.
#include <fmt/format.h>

#include <Eigen/Cholesky>
#include <ctime>

#include "numerics/dense.hpp"
#include "skerry/core/random.hpp"

namespace skerry {
namespace {

using dense::Into;
using dense::Left;
using Eigen::MatrixXd;

Matrix random_matrix(Index rows, Index columns) {
  Random random(rows, columns);
  Matrix a(rows, columns);
  for (Index i = 0; i < rows; ++i) {
    for (double& value : a.row(i)) value = random.normal();
  }
  return a;
}

// Eigen is at its best by columns, so it works on the transposes, which have our layout.
MatrixXd transposed(const Matrix& a) {
  return MatrixXd::Map(a.values().data(), a.columns(), a.rows());
}

// The least of several timings, each long enough for the clock.
template <class Action>
double microseconds(Action action) {
  double least = kInfinity;
  for (Index repeats = 1, rounds = 0; rounds < 5;) {
    const std::clock_t start = std::clock();
    for (Index i = 0; i < repeats; ++i) {
      action();
      asm volatile("" ::: "memory");
    }
    const double spent = 1e6 * static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC;
    if (spent < 3000.0) {
      repeats *= 2;
    } else {
      least = std::min(least, spent / static_cast<double>(repeats));
      ++rounds;
    }
  }
  return least;
}

template <class Ours, class Theirs>
void compare(std::string_view what, Index n, Ours ours, Theirs theirs) {
  const double our_time = microseconds(ours);
  const double their_time = microseconds(theirs);
  fmt::print("{:28}{:6}{:12.3f}{:12.3f}{:8.2f}\n", what, n, our_time, their_time,
             their_time / our_time);
}

// Also counts the points whose image has other bits alone than in the batch.
void products(Index n) {
  constexpr Index kPoints = 40;
  const Matrix x = random_matrix(kPoints, n);
  const Matrix a = random_matrix(n, n);
  const MatrixXd ex = transposed(x);
  const MatrixXd ea = transposed(a);
  Matrix y = x;
  MatrixXd ey = ex;
  compare(
      "product, 40 points", n, [&] { dense::multiply(y, Into::kSet, Left::plain(x), a); },
      [&] { ey.noalias() = ea * ex; });
  Index changed = 0;
  for (Index i = 0; i < kPoints; ++i) changed += ea * ex.col(i) == ey.col(i) ? 0 : 1;
  fmt::print("  Eigen gives {} of them other bits alone\n", changed);
  compare(
      "triangular product", n, [&] { dense::multiply_triangular(y, Left::plain(x), a); },
      [&] { ey.noalias() = ea.triangularView<Eigen::Lower>() * ex; });

  const std::vector<double> weights(kPoints, 1.0);
  Matrix c(n, n);
  MatrixXd ec = MatrixXd::Zero(n, n);
  compare(
      "outer products", n, [&] { dense::add_outer_products(c, 1.0, x, weights); },
      [&] { ec.selfadjointView<Eigen::Lower>().rankUpdate(ex); });
  Matrix g(kPoints, kPoints);
  MatrixXd eg = MatrixXd::Zero(kPoints, kPoints);
  compare(
      "products of rows", n, [&] { dense::add_row_products(g, x, x, dense::Shape::kUpper); },
      [&] { eg.selfadjointView<Eigen::Lower>().rankUpdate(ex.transpose()); });
}

void factors(Index n) {
  Matrix a = random_matrix(n, n);
  for (Index i = 0; i < n; ++i) a(i, i) = 4.0 * static_cast<double>(n);
  const MatrixXd ea = transposed(a);
  Matrix u = a;
  Eigen::LLT<MatrixXd> llt(n);
  compare(
      "Cholesky", n, [&] { dense::factor(u = a); }, [&] { llt.compute(ea); });

  const Matrix b = random_matrix(1, n);
  const Eigen::VectorXd eb = transposed(b);
  Matrix x = b;
  Eigen::VectorXd ex = eb;
  compare(
      "solve, one vector", n, [&] { dense::substitute_forward(u, x = b); },
      [&] { llt.matrixL().solveInPlace(ex = eb); });
  Matrix v(n, n);
  MatrixXd ev = ea;
  compare(
      "solve, as many vectors", n, [&] { dense::solve_transposed(u, v = a); },
      [&] { llt.matrixL().solveInPlace(ev = ea); });
}

}  // namespace
}  // namespace skerry

int main() {
  fmt::print("{:28}{:>6}{:>12}{:>12}{:>8}\n", "microseconds", "n", "skerry", "Eigen", "ratio");
  for (const skerry::Index n : {10, 40, 100, 560, 2000}) {
    skerry::products(n);
    skerry::factors(n);
  }
}
