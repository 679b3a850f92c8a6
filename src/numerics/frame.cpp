#include "numerics/frame.hpp"

#include <Eigen/Eigenvalues>
#include <algorithm>
#include <cmath>

#include "skerry/core/archive.hpp"

namespace skerry {

Matrix product(const Matrix& a, const Matrix& b) {
  Matrix c(a.rows(), b.columns());
  dense::multiply(c, dense::Into::kSet, dense::Left::plain(a), b);
  return c;
}

Matrix product_with_transpose(const Matrix& a, const Matrix& b) {
  return product(a, Matrix::transpose_of(b));
}

template <class Function>
Matrix Frame::apply_to_stretches(Function function) const {
  Matrix scaled = axes_;
  for (Index k = 0; k < scaled.rows(); ++k) {
    const double factor = function(stretches_[k]);
    for (double& value : scaled.row(k)) value *= factor;
  }
  Matrix result(axes_.rows(), axes_.rows());
  dense::multiply(result, dense::Into::kSet, dense::Left::transposed(axes_), scaled);
  return result;
}

Frame::Frame(Index dimension) : axes_(dimension, dimension), stretches_(dimension, 1.0) {
  for (Index k = 0; k < dimension; ++k) axes_(k, k) = 1.0;
  form();
}

Frame::Frame(const Matrix& metric) : Frame(metric.rows()) {
  const Index n = metric.rows();
  const ConstTile g = metric;
  const Eigen::SelfAdjointEigenSolver<Eigen::MatrixXd> solver(
      Eigen::MatrixXd(Eigen::MatrixXd::Map(g.data, n, n, Eigen::OuterStride<>(g.stride))));
  const double largest = solver.eigenvalues()(n - 1);
  if (solver.info() != Eigen::Success || !(largest > 0.0 && largest < kInfinity)) return;
  axes_ = Matrix(n, n, {solver.eigenvectors().data(), static_cast<std::size_t>(n * n)});
  for (Index k = 0; k < n; ++k) {
    stretches_[k] = std::sqrt(std::max(solver.eigenvalues()(k), 1e-12 * largest));
  }
  form();
}

void Frame::normalise() {
  double sum = 0.0;
  for (const double stretch : stretches_) sum += std::log(stretch);
  const double factor = std::exp(-sum / static_cast<double>(stretches_.size()));
  for (double& stretch : stretches_) stretch *= factor;
  form();
}

void Frame::form() {
  forward_ = apply_to_stretches([](double stretch) { return stretch; });
  inverse_ = apply_to_stretches([](double stretch) { return 1.0 / stretch; });
}

Matrix Frame::logarithm(double limit) const {
  return apply_to_stretches(
      [limit](double stretch) { return std::clamp(std::log(stretch), -limit, limit); });
}

void Frame::fields(Archive& archive) {
  archive("axes", axes_);
  archive("stretches", stretches_);
  if (archive.loading()) form();
}

}  // namespace skerry
