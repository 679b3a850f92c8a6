#pragma once

#include "models/kernel.hpp"
#include "models/warp.hpp"

namespace skerry {

// What an LS-SVM's genes decide, or the gradient of something with respect to those numbers.
struct KernelSettings {
  double noise = 0.0;    // 1 / gamma
  Matrix slopes;         // of each input's warp; without warping, 1 / width
  Matrix mixing;         // without rows if the inputs are not mixed
  Matrix target_slopes;  // one row

  KernelSettings zeroed() const;
};

// The meaning of an LS-SVM's genes. They are log10 gamma and log10 of the widths, on inputs scaled
// to [-1, 1]; then, as the design asks, the warps and the mixing, each 0 when neutral.
class KernelGenes {
 public:
  KernelGenes(const Design& design, const Samples& samples);

  const Genome& genome() const { return genome_; }
  KernelSettings decode(std::span<const double> genes) const;

  // The chain rule, from a gradient by the settings to one by the genes.
  void pull_back(std::span<const double> genes, const KernelSettings& by_settings,
                 std::span<double> gradient) const;

  // Minus the log of a normal prior around the untuned genes; adds its gradient.
  double add_prior(std::span<const double> genes, std::span<double> gradient) const;

 private:
  // Returns where the new genes start.
  Index append(Index count, double lower, double upper, double untuned, double spread);
  Index width_gene(Index input) const { return design_.width_per_input ? 1 + input : 1; }

  Design design_;
  Matrix scales_;
  double target_factor_;
  Genome genome_;
  std::vector<double> spreads_;  // of the prior
  Index warps_ = 0;
  Index target_ = 0;
  Index mixing_ = 0;
};

}  // namespace skerry
