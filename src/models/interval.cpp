#include "models/interval.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>

#include "data/samples.hpp"
#include "data/statistics.hpp"
#include "skerry/core/errors.hpp"

namespace skerry {
namespace {

constexpr Index kLeastSide = 12;  // cases on each side of a step
constexpr Index kBins = 32;
constexpr Index kMostSteps = 60;
constexpr Index kParts = 5;
constexpr double kRate = 0.3;

struct Step {
  Index variable;
  Index last_bin;  // of the lower side
  std::array<double, 2> values;
};

// Boosts one-split trees on the logarithm of the errors' scale, by Laplace's likelihood:
// the loss of a case is log(scale) + size / scale.
class ScaleBooster {
 public:
  ScaleBooster(const Matrix& variables, std::vector<double> sizes) : sizes_(std::move(sizes)) {
    std::vector<double> shares;
    for (Index b = 1; b < kBins; ++b) shares.push_back(static_cast<double>(b) / kBins);
    for (Index v = 0; v < variables.rows(); ++v) {
      const auto& edges = edges_.emplace_back(quantiles(variables.row(v), shares));
      std::vector<Index>& bins = bins_.emplace_back();
      for (const double value : variables.row(v)) {
        bins.push_back(std::ranges::lower_bound(edges, value) - edges.begin());
      }
    }
  }

  double threshold(const Step& step) const { return edges_[step.variable][step.last_bin]; }

  // Learns from the cases outside [first, end). After each step, calls `seen` with the step and
  // every case's log scale.
  template <class Seen>
  void boost(Index first, Index end, Index steps, Seen seen) const {
    std::vector<double> logs(sizes_.size());
    std::vector<double> ratios = sizes_;
    for (Index k = 0; k < steps; ++k) {
      const Step step = best_step(ratios, first, end);
      const std::array factors{std::exp(-step.values[0]), std::exp(-step.values[1])};
      for (std::size_t s = 0; s < logs.size(); ++s) {
        const bool above = bins_[step.variable][s] > step.last_bin;
        logs[s] += step.values[above];
        ratios[s] *= factors[above];
      }
      seen(step, logs, ratios);
    }
  }

 private:
  Step best_step(const std::vector<double>& ratios, Index first, Index end) const {
    Step best{0, 0, {}};
    double least_loss = kInfinity;
    for (Index v = 0; v < std::ssize(bins_); ++v) {
      std::array<double, kBins> sums{};
      std::array<double, kBins> counts{};
      for (Index s = 0; s < std::ssize(ratios); ++s) {
        if (s >= first && s < end) continue;
        sums[bins_[v][s]] += ratios[s];
        ++counts[bins_[v][s]];
      }
      std::partial_sum(sums.begin(), sums.end(), sums.begin());
      std::partial_sum(counts.begin(), counts.end(), counts.begin());
      for (Index b = 0; b + 1 < kBins; ++b) {
        const double above = counts.back() - counts[b];
        if (std::min(counts[b], above) < kLeastSide) continue;
        // One imagined case of the usual size keeps a side's scale above zero.
        const double low = std::log((sums[b] + 1.0) / (counts[b] + 1.0));
        const double high = std::log((sums.back() - sums[b] + 1.0) / (above + 1.0));
        const double loss = counts[b] * low + above * high;
        if (loss >= least_loss) continue;
        least_loss = loss;
        best = {v, b, {kRate * low, kRate * high}};
      }
    }
    return best;
  }

  std::vector<double> sizes_;  // their mean is 1
  std::vector<std::vector<double>> edges_;
  std::vector<std::vector<Index>> bins_;
};

// Gives the margin as many steps as cross-validation supports. Returns each case's factor, by steps
// that were learnt without it.
std::vector<double> learn_steps(const Calibration& held_out, std::vector<double> sizes,
                                Margin& margin) {
  const Index count = std::ssize(sizes);
  const double usual = mean(sizes);
  if (count < 4 * kLeastSide || usual == 0.0) return std::vector(count, 1.0);
  for (double& size : sizes) size /= usual;
  Matrix variables(std::ssize(held_out.features) + 1, count);
  std::ranges::copy(held_out.predicted.values, variables.row(0).begin());
  for (Index v = 1; v < variables.rows(); ++v) {
    std::ranges::copy(held_out.x.row(held_out.features[v - 1]), variables.row(v).begin());
  }
  const ScaleBooster booster(variables, sizes);

  Matrix unseen(kMostSteps + 1, count);
  std::vector<double> losses(kMostSteps + 1);
  losses[0] = static_cast<double>(count);
  for (Index part = 0; part < kParts; ++part) {
    const Index first = part * count / kParts;
    const Index end = (part + 1) * count / kParts;
    Index k = 0;
    booster.boost(first, end, kMostSteps, [&](const Step&, const auto& logs, const auto& ratios) {
      ++k;
      for (Index s = first; s < end; ++s) {
        unseen(k, s) = logs[s];
        losses[k] += logs[s] + ratios[s];
      }
    });
  }
  losses[0] -= 2.0;  // a smaller gain is chance
  const Index steps = std::ranges::min_element(losses) - losses.begin();
  std::vector<double> rows;
  booster.boost(0, 0, steps, [&](const Step& step, const auto&, const auto&) {
    const Index feature =
        step.variable == 0 ? Margin::kPrediction : held_out.features[step.variable - 1];
    rows.insert(rows.end(), {static_cast<double>(feature), booster.threshold(step), step.values[0],
                             step.values[1]});
  });
  margin.steps = Matrix(steps, 4, rows);
  std::vector<double> factors(count);
  std::ranges::transform(unseen.row(steps), factors.begin(), [](double v) { return std::exp(v); });
  return factors;
}

// A fold is predicted straight after its training rows, but the model will serve for longer, and is
// centred on a longer past. Drift, be it steady or a random walk, then errs about twice as far. So
// each fold's mean error counts twice, as far as it exceeds chance.
void add_further_drift(std::span<double> errors, std::span<const Index> folds) {
  for (const Index size : folds) {
    const std::span<double> own = errors.first(size);
    const double bias = mean(own);
    const double chance = deviation(own) / std::sqrt(size);
    const double drift = std::abs(bias) > chance ? bias - chance * chance / bias : 0.0;
    for (double& error : own) error += drift;
    errors = errors.subspan(size);
  }
}

}  // namespace

std::vector<double> Margin::at(ConstTile x, const Blend& predicted) const {
  std::vector<double> margins(x.columns);
  for (Index k = 0; k < steps.rows(); ++k) {
    const auto feature = static_cast<Index>(steps(k, 0));
    const double* values = feature == kPrediction ? predicted.values.data() : &x(feature, 0);
    const double threshold = steps(k, 1);
    const double low = steps(k, 2);
    const double high = steps(k, 3);
    for (Index s = 0; s < x.columns; ++s) margins[s] += values[s] <= threshold ? low : high;
  }
  for (Index s = 0; s < x.columns; ++s) {
    margins[s] = (base + gain * predicted.spreads[s]) * std::exp(margins[s]);
  }
  return margins;
}

Margin Margin::covering(const Calibration& held_out) {
  const Index count = std::ssize(held_out.y);
  const std::vector<double>& spreads = held_out.predicted.spreads;
  std::vector<double> errors(count);
  std::ranges::transform(held_out.predicted.values, held_out.y, errors.begin(), std::minus());

  // What missing inputs explain of an error is left to them.
  const auto size_of = [&](Index s, double error, double allowance) {
    return std::sqrt(std::max(0.0, error * error - allowance * held_out.gap_variances[s]));
  };
  Margin best{kInfinity, 0.0};
  std::vector<double> sizes(count);
  for (Index s = 0; s < count; ++s) sizes[s] = size_of(s, errors[s], 1.0);
  const std::vector<double> factors = learn_steps(held_out, sizes, best);

  for (Index s = 0; s < count; ++s) errors[s] /= factors[s];
  add_further_drift(errors, held_out.drifting_folds);
  for (Index s = 0; s < count; ++s) {
    sizes[s] = size_of(s, errors[s] * factors[s], kNormalMargin * kNormalMargin) / factors[s];
  }

  // The rank that covers a new case at the promised rate, as a share of those at hand.
  const double share = std::min(1.0, (std::ceil(kCoverage * (count + 1)) - 1.0) / (count - 1));
  const double usual_spread = mean(spreads);
  double least_width = kInfinity;
  for (const double reliance : {0.0, 0.25, 0.5, 0.75}) {
    if (reliance > 0.0 && usual_spread == 0.0) break;
    const double base = 1.0 - reliance;
    const double gain = reliance > 0.0 ? reliance / usual_spread : 0.0;
    std::vector<double> ratios(count);
    double width = 0.0;
    for (Index s = 0; s < count; ++s) {
      ratios[s] = sizes[s] / (base + gain * spreads[s]);
      width += factors[s] * (base + gain * spreads[s]);
    }
    const double size = quantile(ratios, share);
    if (!(size * width < least_width)) continue;
    least_width = size * width;
    best.base = size * base;
    best.gain = size * gain;
  }
  return best;
}

void Margin::check(Index features) const {
  bool sound = steps.rows() == 0 || steps.columns() == 4;
  for (Index k = 0; sound && k < steps.rows(); ++k) {
    sound = steps(k, 0) >= kPrediction && steps(k, 0) < static_cast<double>(features);
  }
  if (!sound) refuse("the steps of its interval do not fit its inputs");
}

}  // namespace skerry
