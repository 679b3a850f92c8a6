#include "algorithms/auto/noisy_finish.hpp"

#include <cmath>

namespace skerry::portfolio {
namespace {

constexpr Index kLeastReserve = 5;
constexpr Index kMostReserve = 10'000;
constexpr Index kLeastRacesEach = 4;
constexpr Index kEvaluationsPerLucky = 12;
constexpr Index kMostLucky = 400;
constexpr double kOptimism = 2.0;  // in standard errors

}  // namespace

NoisyFinish::NoisyFinish(const Problem& problem)
    : problem_(problem), luckiest_(problem.space.box().dimension(), 0) {}

Index NoisyFinish::reserve(Index budget) {
  return std::min(budget / 3, std::clamp(budget / 12, kLeastReserve, kMostReserve));
}

void NoisyFinish::begin(Points finalists, Index evaluations, Index width) {
  finalists_ = std::move(finalists);
  samples_.assign(finalists_.size() + 1, {.means = std::vector(1 + problem_.constraints(), 0.0)});
  const Index half = evaluations / 2;
  race_left_ = half >= std::max(kLeastRacesEach * finalists_.size(), 2 * width) ? half : 0;
  winner_ = -1;
}

void NoisyFinish::cancel() {
  finalists_.resize(0);
  pending_.clear();
  winner_ = -1;
}

Score NoisyFinish::score_of(const Sample& sample) const {
  return sample.count > 0 ? score_outputs(problem_, sample.means.data()) : Score{};
}

// The finalist of least mean, less so many of its standard errors.
Index NoisyFinish::most_promising(double deviations) const {
  double squares = 0.0;
  double freedom = 0.0;
  for (const Sample& sample : samples_) {
    squares += sample.squares;
    freedom += static_cast<double>(std::max<Index>(0, sample.count - 1));
  }
  Scores bounds;
  for (Index k = 0; k < finalists_.size(); ++k) {
    const Sample& sample = samples_[k];
    if (deviations > 0.0 && sample.asked < kLeastRacesEach) return k;
    bounds.push_back(score_of(sample));
    if (bounds[k].failed() || freedom == 0.0) continue;
    bounds[k].value -=
        deviations * std::sqrt(squares / freedom / static_cast<double>(sample.asked));
  }
  return best_of(bounds);
}

void NoisyFinish::ask(Index id, Row x) {
  if (race_left_ == 0 && winner_ < 0) winner_ = most_promising(0.0);
  const Index k = race_left_ > 0 ? most_promising(kOptimism) : winner_;
  const Index sample = race_left_ > 0 ? k : finalists_.size();
  race_left_ = std::max<Index>(0, race_left_ - 1);
  ++samples_[sample].asked;
  pending_[id] = sample;
  x.copy(finalists_[k]);
}

void NoisyFinish::keep_if_lucky(ConstRow x, Score f) {
  const Index most = std::min(kMostLucky, (1 << 18) / x.dimension());
  if (luckiest_.size() <= std::min(++told_ / kEvaluationsPerLucky, most)) {
    least_lucky_ = luckiest_.size();
    luckiest_.resize(least_lucky_ + 1);
  }
  if (luckiest_.f[least_lucky_] <= f) return;
  luckiest_.set(least_lucky_, x, f);
  least_lucky_ = luckiest_.worst();
}

void NoisyFinish::nominate(Points& finalists) const {
  if (luckiest_.size() < 2 || luckiest_.f[least_lucky_].failed()) return;
  Point centroid(luckiest_.x.dimension());
  const Row x = *centroid;
  mean_point(luckiest_.x, x);
  problem_.space.box().assign_clamped(x, [x](Index j) { return x[j]; });
  for (Index k = 0; k < x.dimension(); ++k) {
    if (problem_.space.unordered(k)) x(k) = luckiest_.x[luckiest_.best()](k);
  }
  finalists.push_back(x.coordinates());
}

void NoisyFinish::tell(Index id, ConstRow x, Score f, std::span<const double> constraints) {
  const auto entry = pending_.extract(id);
  if (!entry && !f.failed()) keep_if_lucky(x, f);
  if (!entry || f.failed()) return;
  Sample& sample = samples_[entry.mapped()];
  const auto n = static_cast<double>(++sample.count);
  const double change = problem_.sign() * f.value - sample.means[0];
  sample.means[0] += change / n;
  sample.squares += change * change * (n - 1.0) / n;
  for (std::size_t c = 0; c < constraints.size(); ++c) {
    sample.means[1 + c] += (constraints[c] - sample.means[1 + c]) / n;
  }
}

NoisyBest NoisyFinish::estimate() const {
  if (winner_ < 0 || samples_.back().count < 2) return {};
  const Sample& fresh = samples_.back();
  const auto n = static_cast<double>(fresh.count);
  const auto x = finalists_[winner_].coordinates();
  // With no race, islands can only be ranked by their feasibility.
  const Score merit = samples_[winner_].count > 0 ? score_of(samples_[winner_])
                                                  : Score{score_of(fresh).violation, 0.0};
  return {{x.begin(), x.end()}, merit, fresh.means, std::sqrt(fresh.squares / (n - 1.0) / n)};
}

void NoisyFinish::Sample::fields(Archive& archive) {
  archive("asked", asked);
  archive("count", count);
  archive("means", means);
  archive("squares", squares);
}

void NoisyFinish::fields(Archive& archive) {
  archive("told", told_);
  archive("luckiest", luckiest_);
  archive("least_lucky", least_lucky_);
  archive("finalists", finalists_);
  archive("samples", samples_);
  archive("race_left", race_left_);
  archive("winner", winner_);
}

}  // namespace skerry::portfolio
