#pragma once

#include "numerics/matrix.hpp"
#include "numerics/rows.hpp"

namespace skerry {

// A covariance matrix C, full or diagonal, with a factor C = U^T U that may lag behind it.
// Cholesky's factor serves CMA-ES as well as the eigenvectors do (Krause, Arbones and Igel 2016),
// at a fiftieth of the cost.
class Covariance {
 public:
  Covariance() = default;
  Covariance(Index dimension, bool diagonal);

  bool diagonal() const { return diagonal_; }
  ConstRow variances() const { return *variances_; }

  void set_identity();
  // Takes a symmetric matrix, of which row(k, out) gives row k, scaled to a largest variance of 1.
  // Falls back on the identity if it is singular. Only for the full form.
  template <class RowOf>
  void set_rows(RowOf row) {
    for (Index k = 0; k < c_.dimension(); ++k) row(k, c_[k]);
    normalise();
  }
  // Scales the largest variance to 1.
  void normalise();

  // C = keep C + the sum of weights[i] y[i] y[i]^T
  void update(double keep, const Points& y, std::span<const double> weights);
  void raise_variance(Index coordinate, double least);
  // Brings the factor up to date. False if C has become singular.
  bool refresh();

  // y[i] = U^T z[i]: standard normal rows become rows of covariance C.
  void colour(const Points& z, Points& y) const;
  // The inverse of that, in place.
  void whiten(Tile y) const;

  void fields(Archive& archive);

 private:
  void read_variances();

  bool diagonal_ = false;
  Point variances_;
  Points c_;  // empty in the diagonal form
  Points u_;  // one row in the diagonal form
};

}  // namespace skerry
