// The extreme learning machine (Huang, Zhu and Siew 2004), and the fast learning network (Li, Niu,
// Duan and Zhang 2014), which adds direct links from the inputs to the output. Tuning chooses the
// hidden weights; the output weights follow by least squares.
// Departure from the papers, unless the fitness is the training error: the output has a constant,
// and the last gene is the logarithm of a ridge penalty.
#include <cmath>

#include "models/families.hpp"
#include "models/layer.hpp"
#include "models/least_squares.hpp"
#include "skerry/core/errors.hpp"
#include "skerry/core/random.hpp"

namespace skerry {
namespace {

constexpr double kLeastLogPenalty = -8.0;

class Elm final : public Learner {
 public:
  Elm(const Design& design, const Samples& samples, std::uint64_t seed)
      : paper_(design.fitness == Fitness::kTraining),
        nodes_(design.hidden),
        links_(design.family == Family::kFln ? samples.inputs() : 0),
        seed_(seed),
        scales_(scales_of(samples.x, Scale::of_range)),
        target_(Scale::of_range(samples.y)),
        x_(scaled(samples.x, scales_, 1)),
        system_(nodes_ + links_, target_(samples.y), !paper_) {
    copy(x_.all().band(0, links_), system_.features().band(nodes_, links_));
  }

  Genome genome() const override {
    Genome genome{std::vector(weights(), -1.0), std::vector(weights(), 1.0), {}};
    Random random(seed_);
    for (Index i = 0; i < weights(); ++i) genome.untuned.push_back(2.0 * random.uniform() - 1.0);
    if (!paper_) {
      genome.lower.push_back(kLeastLogPenalty);
      genome.upper.push_back(-2.0);
      genome.untuned.push_back(kLeastLogPenalty);
    }
    return genome;
  }

  double fitness(std::span<const double> genes) override {
    if (!solve(genes)) return kNaN;
    return target_.unit() *
           root_mean_square(paper_ ? system_.residuals() : system_.left_out_residuals());
  }

  std::vector<Term> train(std::span<const double> genes) override {
    if (!solve(genes) && !paper_) fail("the output weights of {} nodes cannot be solved", nodes_);
    const std::vector<double> beta = paper_ ? system_.pseudo_inverse_solution() : system_.beta();
    Layer layer{{genes.begin(), genes.begin() + weights()},
                {beta.begin(), beta.begin() + nodes_},
                std::vector(x_.rows(), 0.0)};
    std::copy_n(beta.begin() + nodes_, links_, layer.direct.begin());
    if (!paper_) layer.direct.back() = beta.back();
    return {layer.term(scales_, target_)};
  }

 private:
  Index weights() const { return nodes_ * x_.rows(); }

  bool solve(std::span<const double> genes) {
    activate(genes.data(), x_.rows(), x_, system_.features().band(0, nodes_));
    system_.form_products(nodes_);
    return system_.solve(std::pow(10.0, paper_ ? kLeastLogPenalty : genes.back()));
  }

  bool paper_;
  Index nodes_;
  Index links_;
  std::uint64_t seed_;
  Matrix scales_;
  Scale target_;
  Matrix x_;
  LeastSquares system_;
};

}  // namespace

std::unique_ptr<Learner> make_elm(const Design& design, const Samples& samples,
                                  std::uint64_t seed) {
  return std::make_unique<Elm>(design, samples, seed);
}

}  // namespace skerry
