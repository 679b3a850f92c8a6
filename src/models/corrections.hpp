#pragma once

#include <array>
#include <span>
#include <vector>

#include "numerics/matrix.hpp"

// Ways to foresee a frozen model's next error from its earlier ones. Errors and predictions are in
// units of the usual error, and inputs are standard scores.
namespace skerry {

// A linear function whose coefficients wander: recursive least squares, as a Kalman filter.
class LinearCorrection {
 public:
  LinearCorrection() = default;
  // The coefficients' prior variances, and what each measurement adds to them.
  LinearCorrection(const std::vector<double>& variances, std::vector<double> wander);

  double predict(std::vector<double> x);
  void learn(double error);
  void fields(Archive& archive);

 private:
  std::vector<double> coefficients_;
  Matrix covariance_;
  std::vector<double> wander_;
  std::vector<double> x_;
};

// A Gaussian process on the latest measurements, in which two are alike if their inputs are near
// and few lie between them. It is refitted with each one, and smooths two series at once.
class WindowCorrection {
 public:
  using Values = std::array<double, 2>;

  Values predict(std::vector<double> x);
  void learn(Values values);
  void fields(Archive& archive);

 private:
  struct Case {
    std::vector<double> x;
    Values values;
    Values whitened;          // inverse(L) values
    std::vector<double> row;  // of L, where L L' is the cases' covariance

    void fields(Archive& archive);
  };

  std::vector<Case> cases_;
  Case next_;
  Values expected_{};
};

inline constexpr Index kCorrections = 9;

class Corrections {
 public:
  Corrections() = default;
  // Each input's weight in distances, and the deviation of the target.
  Corrections(std::vector<double> weights, double spread);

  // A slow bias, and then how far each other correction departs from it. Those that rest on the
  // latest measurement count only as far as that is fresh, from 1 down to 0.
  std::array<double, kCorrections> propose(std::span<const double> scores, double predicted,
                                           double freshness);
  // The error, measured less predicted, of the row that was proposed for last.
  void learn(double error);
  void fields(Archive& archive);

 private:
  std::vector<double> weights_;
  double spread_ = 1.0;
  Index count_ = 0;
  double slow_bias_ = 0.0;
  double fast_bias_ = 0.0;
  std::array<double, 2> last_errors_{};
  double last_measured_ = 0.0;
  double usual_predicted_ = 0.0;
  LinearCorrection linear_;
  WindowCorrection window_;
  double predicted_ = 0.0;
};

}  // namespace skerry
