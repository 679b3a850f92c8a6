#include "models/kernel_genes.hpp"

#include <algorithm>
#include <cmath>

#include "data/scaling.hpp"
#include "data/statistics.hpp"

namespace skerry {
namespace {

using std::numbers::ln10;

constexpr double kLeastNoise = 1e-9;

// What a gene of 1 is worth. These put every gene's effect on one footing, which descent needs.
constexpr double kWarpStep = 0.5;
constexpr double kMixingStep = 0.6;
constexpr double kTargetStep = 0.25;

// A target's slope stays within e^3 of neutral: tied values would otherwise drive it to infinity.
constexpr double kTargetReach = 3.0;
double target_bend(double gene) { return std::tanh(kTargetStep * gene / kTargetReach); }

}  // namespace

KernelSettings KernelSettings::zeroed() const {
  return {0.0, Matrix(slopes.rows(), kKnots), Matrix(mixing.rows(), mixing.columns()),
          Matrix(1, kKnots)};
}

KernelGenes::KernelGenes(const Design& design, const Samples& samples)
    : design_(design),
      scales_(scales_of(samples.x, Scale::of_range)),
      target_factor_(Scale::of_spread(samples.y).factor) {
  if (target_factor_ == 0.0) target_factor_ = 1.0;
  const Index inputs = samples.inputs();
  // Untuned, typical cases lie about one width apart.
  std::vector<double> widths;
  for (Index j = 0; j < inputs; ++j) {
    const double spread = deviation(samples.x.row(j)) * scales_(j, 1);
    widths.push_back(std::log10(std::max(0.1, spread * std::sqrt(2.0 * inputs))));
  }
  if (!design.width_per_input) widths = {mean(widths)};

  append(1, -2.0, 8.0, 1.5, 3.0);
  for (const double width : widths) append(1, -1.0, 3.0, width, 1.2);
  if (design.warp_inputs) warps_ = append(inputs * kKnots, -4.0, 4.0, 0.0, 0.8);
  if (design.warp_target) target_ = append(kKnots, -8.0, 8.0, 0.0, 2.0);
  if (design.mix_inputs) mixing_ = append(inputs * inputs, -4.0, 4.0, 0.0, 1.0);
}

Index KernelGenes::append(Index count, double lower, double upper, double untuned, double spread) {
  const Index first = genome_.size();
  genome_.lower.resize(first + count, lower);
  genome_.upper.resize(first + count, upper);
  genome_.untuned.resize(first + count, untuned);
  spreads_.resize(first + count, spread);
  return first;
}

KernelSettings KernelGenes::decode(std::span<const double> genes) const {
  const Index inputs = scales_.rows();
  KernelSettings settings;
  settings.noise = kLeastNoise + std::pow(10.0, -genes[0]);
  settings.slopes = Matrix(inputs, kKnots);
  for (Index j = 0; j < inputs; ++j) {
    for (Index k = 0; k < kKnots; ++k) {
      const double bend = design_.warp_inputs ? kWarpStep * genes[warps_ + j * kKnots + k] : 0.0;
      settings.slopes(j, k) = scales_(j, 1) * std::exp(bend - ln10 * genes[width_gene(j)]);
    }
  }
  settings.target_slopes = Matrix(1, kKnots);
  for (Index k = 0; k < kKnots; ++k) {
    const double bend = design_.warp_target ? target_bend(genes[target_ + k]) : 0.0;
    settings.target_slopes(0, k) = target_factor_ * std::exp(kTargetReach * bend);
  }
  if (design_.mix_inputs) {
    settings.mixing = Matrix(inputs, inputs, genes.subspan(mixing_));
    for (Index j = 0; j < inputs; ++j) {
      for (double& weight : settings.mixing.row(j)) weight *= kMixingStep / std::sqrt(inputs);
      settings.mixing(j, j) += 1.0;
    }
  }
  return settings;
}

void KernelGenes::pull_back(std::span<const double> genes, const KernelSettings& by_settings,
                            std::span<double> gradient) const {
  const KernelSettings settings = decode(genes);
  const Index inputs = scales_.rows();
  std::ranges::fill(gradient, 0.0);
  gradient[0] = -ln10 * (settings.noise - kLeastNoise) * by_settings.noise;
  for (Index j = 0; j < inputs; ++j) {
    for (Index k = 0; k < kKnots; ++k) {
      const double by_log = settings.slopes(j, k) * by_settings.slopes(j, k);
      gradient[width_gene(j)] -= ln10 * by_log;
      if (design_.warp_inputs) gradient[warps_ + j * kKnots + k] = kWarpStep * by_log;
    }
  }
  for (Index k = 0; design_.warp_target && k < kKnots; ++k) {
    const double bend = target_bend(genes[target_ + k]);
    gradient[target_ + k] = kTargetStep * (1.0 - bend * bend) * settings.target_slopes(0, k) *
                            by_settings.target_slopes(0, k);
  }
  std::ranges::transform(by_settings.mixing.values(), gradient.begin() + mixing_,
                         [&](double by) { return by * kMixingStep / std::sqrt(inputs); });
}

double KernelGenes::add_prior(std::span<const double> genes, std::span<double> gradient) const {
  double sum = 0.0;
  for (Index i = 0; i < genome_.size(); ++i) {
    const double distance = (genes[i] - genome_.untuned[i]) / spreads_[i];
    sum += 0.5 * distance * distance;
    gradient[i] += distance / spreads_[i];
  }
  return sum;
}

}  // namespace skerry
