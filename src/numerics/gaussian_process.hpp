#pragma once

#include "numerics/dense.hpp"

namespace skerry {

// Functions of plain distance; kMatern is of order 3/2. The values are stored in model files.
enum class Kernel { kRbf = 0, kMatern = 1, kExponential = 2, kMatern52 = 3 };

// A random quadratic beside the kernel, whose covariance between the points a and b is
//   linear a.b + quadratic (a.b)^2.
struct Trend {
  double linear = 0.0;
  double quadratic = 0.0;

  bool any() const { return linear > 0.0 || quadratic > 0.0; }
};

// The points z(coordinate, point) with two more rows, so that one product of a left and a right
// form gives the squared distances between their points.
Matrix left_form(const Matrix& z);   // -2 z, 1, |z|^2
Matrix right_form(const Matrix& z);  // z, |z|^2, 1

// Replaces squared distances by k. `derivative`, if it has rows, gets dk / d(distance^2).
void apply_kernel(Kernel kernel, Tile squares, Tile derivative = {});

// k(i, j) for left point i and right point j.
void kernel_matrix(Kernel kernel, ConstTile left, ConstTile right, Tile k,
                   dense::Shape shape = dense::Shape::kFull, Tile derivative = {});

// A Gaussian process with covariance sigma^2 C, where C = K + noise I, the best sigma, and a flat
// prior on its mean b. Its prediction b + sum_i alpha_i k(z, z_i) is that of an LS-SVM, with
//   u = inverse(C) 1,   b = u . y / sum(u),   alpha = inverse(C) y - b u.
// Length scales and warps are the caller's, who applies them to the points and the values.
class GaussianProcess {
 public:
  // Of minus the log evidence.
  struct Gradient {
    Matrix points;
    std::vector<double> values;
    double noise = 0.0;
    Trend trend = {};
  };

  // It keeps its work space between sets of points, which may number up to `capacity`.
  // Without `analysed`, left_out_squares and gradient may not be called.
  GaussianProcess(Kernel kernel, Index capacity, bool analysed);

  // For the points z(coordinate, point). False if C is singular to working precision.
  bool solve(const Matrix& z, std::span<const double> y, double noise, Trend trend = {});

  std::span<const double> alpha() const { return solved_.row(1); }
  double bias() const { return bias_; }
  double log_evidence() const { return log_evidence_; }

  // For each column of values(point, column), the misfit y . alpha that it would have as y.
  std::vector<double> misfits(const Matrix& values) const;
  // The prediction at one point, and its gradient.
  double mean_at(std::span<const double> z, std::span<double> gradient) const;

  // Sums of squared errors.
  double training_squares() const;
  double left_out_squares();

  // It overwrites the factor of C, so it must be the last call before the next solve.
  Gradient gradient();

 private:
  friend class Posterior;

  ConstTile factor() const { return c_.all().part(0, 0, size_, size_); }
  Tile square(Matrix& space) const { return space.all().part(0, 0, size_, size_); }
  void form_sensitivity();
  void add_trend_gradient(ConstTile w, Gradient& by) const;

  Kernel kernel_;
  Matrix c_;  // C, then its factor, then the sensitivity of the evidence to C
  Matrix derivative_;
  Matrix inverse_factor_;

  Index size_ = 0;
  double noise_ = 0.0;
  Trend trend_;
  Matrix points_;  // in right form
  Matrix solved_;  // u, then alpha
  double u_sum_ = 0.0;
  double bias_ = 0.0;
  double misfit_ = 0.0;  // y . alpha
  double log_evidence_ = 0.0;
};

// What a solved process believes about some points z(coordinate, point), noise aside.
class Posterior {
 public:
  Posterior(const GaussianProcess& process, const Matrix& z, Index most_observed = 0);

  double mean(Index point) const { return moments_(0, point); }
  double deviation(Index point) const;
  // Lowers the deviations as if this point had been evaluated, and had given its mean.
  void observe(Index point);

 private:
  const GaussianProcess* process_;
  Matrix points_;    // in right form
  Matrix whitened_;  // inverse(U') k, and then a row for each point observed
  Index rows_;
  Matrix moments_;  // the means, and the variances over sigma^2
};

}  // namespace skerry
