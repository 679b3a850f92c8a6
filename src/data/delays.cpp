// Stepwise regression on every delayed reading and its square, so that an input counts even if the
// target has its minimum in the middle of the input's range.
#include "data/delays.hpp"

#include <Eigen/Cholesky>
#include <algorithm>
#include <cmath>

#include "data/scaling.hpp"
#include "data/statistics.hpp"

namespace skerry {
namespace {

using Eigen::MatrixXd;
using Eigen::VectorXd;

constexpr Index kMostTerms = 60;
constexpr int kSweeps = 2;

// Standard scores, with 0 in the gaps.
VectorXd scores_of(std::span<const double> values) {
  const std::vector<double> known = without_gaps(values);
  VectorXd scores = VectorXd::Zero(std::ssize(values));
  if (known.empty()) return scores;
  const Scale scale = Scale::of_spread(known);
  for (Index s = 0; s < scores.size(); ++s) {
    if (!std::isnan(values[s])) scores[s] = (values[s] - scale.centre) * scale.factor;
  }
  return scores;
}

class Stepwise {
 public:
  // terms(case, term); all are centred.
  Stepwise(const MatrixXd& terms, const VectorXd& y)
      : terms_(terms),
        y_(y),
        squares_(terms.colwise().squaredNorm()),
        with_y_(terms.transpose() * y) {
    const Index most = std::min(kMostTerms, y.size() / 4);
    for (int sweep = 0; sweep < kSweeps; ++sweep) {
      while (std::ssize(chosen_) < most && add_best()) {
      }
      // A smooth input's neighbouring delays are alike, so an early choice may be one off.
      for (Index left = std::ssize(chosen_); left > 0; --left) {
        chosen_.erase(chosen_.begin());
        products_.erase(products_.begin());
        add_best();
      }
    }
  }

  const std::vector<Index>& chosen() const { return chosen_; }

  VectorXd errors() const {
    const VectorXd weights = among_chosen().llt().solve(VectorXd(with_y_(chosen_)));
    VectorXd left = y_;
    for (Index a = 0; a < weights.size(); ++a) left -= weights[a] * terms_.col(chosen_[a]);
    return left;
  }

 private:
  MatrixXd among_chosen() const {
    MatrixXd among(chosen_.size(), chosen_.size());
    for (Index a = 0; a < among.rows(); ++a) among.col(a) = products_[a](chosen_);
    return among;
  }

  // Adds the term that most lowers the squared error, if chance would rarely offer so good a one.
  bool add_best() {
    MatrixXd shared(chosen_.size(), terms_.cols());
    for (Index a = 0; a < shared.rows(); ++a) shared.row(a) = products_[a];
    VectorXd explained = with_y_(chosen_);
    const Eigen::LLT<MatrixXd> factor(among_chosen());
    factor.matrixL().solveInPlace(shared);
    explained = factor.matrixL().solve(explained);

    Index best = -1;
    double best_gain = 0.0;
    for (Index c = 0; c < terms_.cols(); ++c) {
      const double own = squares_[c] - shared.col(c).squaredNorm();
      if (!(own > 1e-6 * squares_[c])) continue;
      const double gain = std::pow(with_y_[c] - shared.col(c).dot(explained), 2) / own;
      if (gain > best_gain) std::tie(best, best_gain) = std::pair(c, gain);
    }
    const double error = y_.squaredNorm() - explained.squaredNorm();
    const double variance =
        (error - best_gain) / static_cast<double>(y_.size() - shared.rows() - 2);
    const double by_chance = 2.0 * std::log(static_cast<double>(terms_.cols())) + 6.0;
    if (best_gain <= std::max(by_chance * variance, 1e-9 * y_.squaredNorm())) return false;
    chosen_.push_back(best);
    products_.emplace_back(terms_.transpose() * terms_.col(best));
    return true;
  }

  const MatrixXd& terms_;
  const VectorXd& y_;
  VectorXd squares_;
  VectorXd with_y_;
  std::vector<Index> chosen_;
  std::vector<VectorXd> products_;  // of each chosen term with all
};

// Takes from each case `share` of the one before it.
void difference(Eigen::Ref<MatrixXd> values, double share) {
  for (Index c = 0; c < values.cols(); ++c) {
    for (Index s = values.rows() - 1; s > 0; --s) values(s, c) -= share * values(s - 1, c);
    values(0, c) *= std::sqrt(1.0 - share * share);
  }
}

}  // namespace

std::vector<Index> find_delays(const Samples& samples) {
  MatrixXd terms(samples.size(), 2 * samples.inputs());
  for (Index j = 0; j < samples.inputs(); ++j) {
    const VectorXd scores = scores_of(samples.x.row(j));
    terms.col(2 * j) = scores;
    terms.col(2 * j + 1) = scores.array().square() - scores.squaredNorm() / samples.size();
  }
  VectorXd y = scores_of(samples.y);
  const Stepwise first(terms, y);
  std::vector<Index> chosen = first.chosen();

  // Drift makes any slow input look useful at any delay. Cochrane and Orcutt's differencing takes
  // out what neighbouring errors share.
  const VectorXd errors = first.errors();
  const double shared = neighbour_correlation({errors.data(), samples.y.size()});
  if (shared > 0.3) {
    difference(terms, shared);
    difference(y, shared);
    chosen = Stepwise(terms, y).chosen();
  }
  for (Index& term : chosen) term /= 2;
  std::ranges::sort(chosen);
  chosen.erase(std::unique(chosen.begin(), chosen.end()), chosen.end());
  return chosen;
}

}  // namespace skerry
