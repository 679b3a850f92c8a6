#pragma once

#include "numerics/dense.hpp"

namespace skerry {

// a b, and a b'
Matrix product(const Matrix& a, const Matrix& b);
Matrix product_with_transpose(const Matrix& a, const Matrix& b);

// Coordinates u = T x, in which the distance x' G x of a metric G is the plain one. T is symmetric.
class Frame {
 public:
  Frame() = default;
  // The identity.
  explicit Frame(Index dimension);
  // No direction may be stretched more than a million times as much as another.
  explicit Frame(const Matrix& metric);

  // Scales T to a determinant of 1.
  void normalise();

  const Matrix& forward() const { return forward_; }
  const Matrix& inverse() const { return inverse_; }
  Matrix metric() const { return product(forward_, forward_); }
  // ln T, with its eigenvalues held within the limit.
  Matrix logarithm(double limit) const;

  void fields(Archive& archive);

 private:
  template <class Function>
  Matrix apply_to_stretches(Function function) const;
  void form();

  Matrix axes_;  // T's eigenvectors, in rows
  std::vector<double> stretches_;
  Matrix forward_;
  Matrix inverse_;
};

}  // namespace skerry
