#include "models/adapter.hpp"

#include <Eigen/Cholesky>
#include <algorithm>
#include <cmath>
#include <numeric>

#include "data/samples.hpp"
#include "models/interval.hpp"
#include "skerry/core/archive.hpp"
#include "skerry/core/errors.hpp"

namespace skerry {
namespace {

constexpr Index kMostUsed = 24;         // features
constexpr double kFarthestScore = 5.0;  // deviations
constexpr double kMemory = 0.998;       // of the weights, for each measurement
constexpr double kFading = 0.8;         // of the latest error, for each measurement that is missed
// A measurement counts as no more than this many margins off, so that a wild one does little harm.
// A true jump widens the margin, and is followed within a few rows.
constexpr double kLargestSurprise = 5.0;
constexpr double kLargestJump = 10.0;  // deviations of the target
constexpr Index kLongestFault = 3;     // measurements

}  // namespace

double CoverageTracker::width() const { return std::sqrt(square) * std::exp(log_factor); }

void CoverageTracker::learn(double size, bool covered) {
  square += 0.04 * (std::max(std::pow(kNormalMargin * size, 2), 1e-12) - square);
  log_factor += 0.1 * (kCoverage - static_cast<double>(covered));
  // While a plant is off, every row is covered; the interval must not vanish meanwhile.
  log_factor = std::max(log_factor, -1.5);
}

void Adaptation::choose_features(const Matrix& scales, std::span<const double> importance) {
  std::vector<Index> used = indices(scales.rows());
  std::ranges::stable_sort(used, std::greater(), [&](Index j) { return importance[j]; });
  used.resize(std::min(std::ssize(used), kMostUsed));
  double total = 0.0;
  for (const Index j : used) total += importance[j];
  features = Matrix(std::ssize(used), 4);
  for (Index k = 0; k < features.rows(); ++k) {
    const Index j = used[k];
    const double even = 1.0 / static_cast<double>(features.rows());
    const double share = total > 0.0 ? 0.5 * (importance[j] / total + even) : even;
    std::ranges::copy(
        std::array{static_cast<double>(j), scales(j, 0), scales(j, 1), std::sqrt(share)},
        features.row(k).begin());
  }
}

void Adaptation::check(Index count) const {
  bool sound = features.columns() == 4 && features.rows() > 0 && features.rows() <= kMostUsed &&
               products.rows() == kCorrections && products.columns() == kCorrections + 1 &&
               error > 0.0 && spread > 0.0 && spacing >= 1.0 && penalty > 0.0;
  for (Index k = 0; sound && k < features.rows(); ++k) {
    sound = features(k, 0) >= 0.0 && features(k, 0) < static_cast<double>(count);
  }
  if (!sound) refuse("its way of adapting does not fit its inputs");
}

void Adaptation::fields(Archive& archive) {
  archive("features", features);
  archive("error", error);
  archive("centre", centre);
  archive("spread", spread);
  archive("spacing", spacing);
  archive("skips_repeats", skips_repeats);
  archive("penalty", penalty);
  archive("variance", variance);
  archive("products", products);
  archive("fresh", fresh);
  archive("stale", stale);
}

Adapter::Adapter(Adaptation adaptation) : adaptation_(std::move(adaptation)) {
  forget_errors();
  solve_weights();
}

void Adapter::forget_errors() {
  const Matrix& features = adaptation_.features;
  std::vector<double> weights;
  for (Index k = 0; k < features.rows(); ++k) weights.push_back(features(k, 3));
  corrections_ = Corrections(weights, adaptation_.spread / adaptation_.error);
  last_measured_ = kNaN;
}

Estimate Adapter::predict(std::span<const double> features, Estimate frozen, Index place) {
  const Adaptation& a = adaptation_;
  std::array<double, kMostUsed> scores{};
  for (Index k = 0; k < a.features.rows(); ++k) {
    const double value = features[static_cast<Index>(a.features(k, 0))];
    scores[k] =
        std::clamp((value - a.features(k, 1)) * a.features(k, 2), -kFarthestScore, kFarthestScore);
  }
  const double missed = std::max(0.0, static_cast<double>(place - last_place_) / a.spacing - 1.0);
  freshness_ = std::isnan(last_measured_) ? 0.0 : std::pow(kFading, missed);
  terms_ = corrections_.propose(std::span(scores).first(a.features.rows()),
                                (frozen.value - a.centre) / a.error, freshness_);
  place_ = place;
  // No measurement makes up for a missing input, so that part of the margin stays as it is.
  const double gap = frozen.gap_margin;
  const double rest = std::sqrt(std::max(0.0, (frozen.margin - gap) * (frozen.margin + gap)));
  frozen_ = {frozen.value, std::max(rest, 1e-6 * a.error)};

  const double correction = std::inner_product(terms_.begin(), terms_.end(), weights_.begin(), 0.0);
  const double fresh = a.fresh.width();
  const double stale = std::max(a.stale.width(), fresh);
  const double square = std::lerp(stale * stale, fresh * fresh, freshness_ * freshness_);
  adapted_ = {frozen.value + a.error * correction,
              std::hypot(frozen_.margin * std::sqrt(square), gap), gap};
  return adapted_;
}

void Adapter::learn(double measured) {
  Adaptation& a = adaptation_;
  if (a.skips_repeats && measured == last_measured_) return;
  // A faulty input may throw the frozen model, and a missing one may be most of its error. Neither
  // says anything of the next row, unless it lasts.
  const double usual = std::isnan(last_frozen_) ? a.centre : last_frozen_;
  const double share = 1.0 - std::pow(adapted_.gap_margin / adapted_.margin, 2);
  const bool faulty = std::abs(frozen_.value - usual) > kLargestJump * a.spread || share < 0.5;
  faults_ = faulty ? faults_ + 1 : 0;
  if (faulty && faults_ <= kLongestFault) return;
  last_frozen_ = frozen_.value;

  const double limit = kLargestSurprise * std::max(adapted_.margin, 0.5 * frozen_.margin);
  const double surprise = std::clamp(measured - adapted_.value, -limit, limit);
  const double error = (adapted_.value + surprise - frozen_.value) / a.error;

  CoverageTracker& tracker = freshness_ > 0.5 ? a.fresh : a.stale;
  tracker.learn(std::sqrt(share) * std::abs(surprise) / frozen_.margin,
                std::abs(surprise) <= adapted_.margin);
  a.variance += 0.02 * (std::pow(surprise / a.error, 2) + 1e-9 - a.variance);
  for (Index i = 0; i < kCorrections; ++i) {
    for (Index j = 0; j <= kCorrections; ++j) {
      a.products(i, j) =
          kMemory * a.products(i, j) + terms_[i] * (j < kCorrections ? terms_[j] : error);
    }
  }
  solve_weights();
  corrections_.learn(error);
  last_measured_ = measured;
  last_place_ = place_;
}

void Adapter::solve_weights() {
  const Adaptation& a = adaptation_;
  Eigen::Matrix<double, kCorrections, kCorrections> among;
  Eigen::Matrix<double, kCorrections, 1> with_error;
  for (Index i = 0; i < kCorrections; ++i) {
    for (Index j = 0; j < kCorrections; ++j) among(i, j) = a.products(i, j);
    with_error[i] = a.products(i, kCorrections);
  }
  // Until there is evidence, the bias has half its weight and the others none.
  const double doubt = a.penalty * a.variance + 1e-10 * among.trace();
  among.diagonal().array() += doubt;
  with_error[0] += 0.5 * doubt;
  const Eigen::Matrix<double, kCorrections, 1> weights = among.llt().solve(with_error);
  std::copy_n(weights.data(), kCorrections, weights_.begin());
}

void Adapter::fields(Archive& archive) {
  archive("adaptation", adaptation_);
  archive("corrections", corrections_);
  archive("weights", weights_);
  archive("last_measured", last_measured_);
  archive("last_frozen", last_frozen_);
  archive("last_place", last_place_);
  archive("faults", faults_);
}

}  // namespace skerry
