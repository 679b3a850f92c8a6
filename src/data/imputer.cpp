#include "data/imputer.hpp"

#include <Eigen/Cholesky>
#include <algorithm>
#include <array>
#include <cmath>

#include "data/samples.hpp"
#include "data/statistics.hpp"
#include "skerry/core/archive.hpp"
#include "skerry/core/errors.hpp"
#include "skerry/core/random.hpp"

namespace skerry {
namespace {

using Eigen::MatrixXd;
using Eigen::VectorXd;

constexpr Index kMostCases = 4000;
constexpr int kRounds = 6;
constexpr double kFarthestScore = 6.0;  // deviations; a spike must not throw the estimates

// The gaps of one block of standard scores z, given its other scores.
struct Conditional {
  std::vector<Index> gaps;
  Eigen::LLT<MatrixXd> precision;

  // Also fills the gaps: z_m = -inverse(P_mm) P_mo z_o.
  Conditional(ConstTile p, Eigen::Ref<VectorXd> z) {
    for (Index j = 0; j < z.size(); ++j) {
      if (!std::isnan(z[j])) continue;
      gaps.push_back(j);
      z[j] = 0.0;
    }
    const Index count = std::ssize(gaps);
    MatrixXd among(count, count);
    VectorXd pull = VectorXd::Zero(count);
    for (Index a = 0; a < count; ++a) {
      for (Index b = 0; b < count; ++b) among(a, b) = p(gaps[a], gaps[b]);
      for (Index j = 0; j < z.size(); ++j) pull[a] -= p(gaps[a], j) * z[j];
    }
    const VectorXd expected = precision.compute(among).solve(pull);
    for (Index a = 0; a < count; ++a) z[gaps[a]] = expected[a];
  }

  // R, where R R' is the gaps' covariance.
  MatrixXd root() const {
    return precision.matrixU().solve(MatrixXd::Identity(std::ssize(gaps), std::ssize(gaps)));
  }
};

double score_of(double value, const Matrix& scales, Index j) {
  if (scales(j, 1) == 0.0) return 0.0 * value;
  return std::clamp((value - scales(j, 0)) / scales(j, 1), -kFarthestScore, kFarthestScore);
}

void estimate_block(const MatrixXd& scores, Tile precision) {
  const Index size = scores.rows();
  const auto cases = static_cast<double>(scores.cols());
  // Few cases show correlations that are not there.
  const double shrinkage = 1e-4 + 0.2 * static_cast<double>(size) / cases;
  for (Index j = 0; j < size; ++j) precision(j, j) = 1.0;
  for (int round = 0; round < (scores.hasNaN() ? kRounds : 1); ++round) {
    MatrixXd z = scores;
    MatrixXd products = shrinkage * cases * MatrixXd::Identity(size, size);
    for (Index s = 0; s < z.cols(); ++s) {
      if (!z.col(s).hasNaN()) continue;
      const Conditional known(precision, z.col(s));
      const MatrixXd root = known.root();
      products(known.gaps, known.gaps) += root * root.transpose();
    }
    products.noalias() += z * z.transpose();
    const MatrixXd inverse = products.llt().solve(cases * MatrixXd::Identity(size, size));
    for (Index i = 0; i < size; ++i) {
      for (Index j = 0; j < size; ++j) precision(i, j) = inverse(i, j);
    }
  }
}

}  // namespace

Imputer Imputer::of(const Matrix& x) {
  const Matrix some = x.pick_columns(evenly_spaced(x.columns(), kMostCases));
  Imputer imputer{Matrix(x.rows(), 4), Matrix(x.rows(), std::min(kBlock, x.rows()))};
  for (Index j = 0; j < x.rows(); ++j) {
    const std::vector<double> known = without_gaps(x.row(j));
    if (known.empty()) continue;
    const auto [least, greatest] = std::ranges::minmax(known);
    std::ranges::copy(std::array{mean(known), deviation(known), least, greatest},
                      imputer.scales.row(j).begin());
  }
  for (Index first = 0; first < x.rows(); first += kBlock) {
    MatrixXd scores(std::min(kBlock, x.rows() - first), some.columns());
    for (Index j = 0; j < scores.rows(); ++j) {
      for (Index s = 0; s < scores.cols(); ++s) {
        scores(j, s) = score_of(some(first + j, s), imputer.scales, first + j);
      }
    }
    estimate_block(scores, imputer.precision.all().band(first, scores.rows()));
  }
  return imputer;
}

void Imputer::fill(std::span<double> features) const { fill(features, 0); }

Matrix Imputer::fill(std::span<double> features, Index count) const {
  const Index gaps = std::ranges::count_if(features, [](double v) { return std::isnan(v); });
  Matrix directions(std::ssize(features), std::min(gaps, count));
  Index taken = 0;
  for (Index first = 0; gaps > 0 && first < std::ssize(features); first += kBlock) {
    VectorXd z(std::min(kBlock, std::ssize(features) - first));
    for (Index j = 0; j < z.size(); ++j) z[j] = score_of(features[first + j], scales, first + j);
    if (!z.hasNaN()) continue;
    const Conditional known(precision.all().band(first, z.size()), z);
    for (const Index j : known.gaps) {
      const std::span<const double> scale = scales.row(first + j);
      features[first + j] = std::fmin(std::fmax(scale[0] + scale[1] * z[j], scale[2]), scale[3]);
    }
    const MatrixXd root = count > 0 ? known.root() : MatrixXd();
    // Too many directions are added up with mixed signs, which on average keeps their variance.
    for (Index b = 0; b < root.cols(); ++b, ++taken) {
      const double sign = to_unit(mix(0, taken)) < 0.5 ? -1.0 : 1.0;
      for (Index a = 0; a < root.rows(); ++a) {
        const Index j = first + known.gaps[a];
        directions(j, taken % count) += sign * scales(j, 1) * root(a, b);
      }
    }
  }
  return directions;
}

void Imputer::fill(Matrix& x) const {
  std::vector<double> features(x.rows());
  for (const Index s : cases_with_gaps(x)) {
    for (Index j = 0; j < x.rows(); ++j) features[j] = x(j, s);
    fill(features);
    for (Index j = 0; j < x.rows(); ++j) x(j, s) = features[j];
  }
}

void Imputer::check(Index features) const {
  if (scales.rows() != features || scales.columns() != 4 || precision.rows() != features ||
      precision.columns() != std::min(kBlock, features)) {
    refuse("its estimates for gaps do not fit its inputs");
  }
}

void Imputer::fields(Archive& archive) {
  archive("scales", scales);
  archive("precision", precision);
}

}  // namespace skerry
