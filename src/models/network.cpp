// A one-layer sigmoid network whose every weight is a gene, with the node pruning of the IAGA
// paper. The genes go node by node (input weights, threshold, output weight), then the constant.
// Departure from the paper: pruning is part of reading a genome, so that any algorithm can search.
// Unless the fitness is the paper's training error, back-propagation polishes the tuned network.
#include <algorithm>
#include <cmath>

#include "models/families.hpp"
#include "models/layer.hpp"
#include "models/least_squares.hpp"
#include "numerics/dense.hpp"
#include "numerics/lbfgs.hpp"
#include "skerry/core/random.hpp"

namespace skerry {
namespace {

constexpr double kLargestWeight = 5.0;
constexpr double kLeastRelevance = 0.01;  // as a share of the mean squared error
constexpr Index kPolishSteps = 500;
constexpr Index kMostCases = 100'000;  // more would hardly move some hundred weights
constexpr Index kCasesAtOnce = 768;

class Network final : public Learner {
 public:
  Network(const Design& design, const Samples& samples, std::uint64_t seed)
      : polish_(design.fitness != Fitness::kTraining),
        nodes_(design.hidden),
        step_(samples.inputs() + 2),
        seed_(seed),
        scales_(scales_of(samples.x, Scale::of_range)),
        target_(Scale::of_range(samples.y)),
        x_(scaled(samples.thinned(kMostCases).x, scales_, 1)),
        y_(target_(pick(samples.y, evenly_spaced(samples.size(), kMostCases)))),
        h_(nodes_, x_.columns()),
        errors_(1, x_.columns()),
        means_(nodes_),
        squares_(nodes_),
        relevance_(nodes_) {}

  Genome genome() const override {
    const Index size = nodes_ * step_ + 1;
    Genome genome{std::vector(size, -kLargestWeight), std::vector(size, kLargestWeight), {}};
    Random random(seed_);
    for (Index i = 0; i < size; ++i) genome.untuned.push_back(2.0 * random.uniform() - 1.0);
    return genome;
  }

  double fitness(std::span<const double> genes) override {
    prune(genes);
    return target_.unit() * root_mean_square(errors_.row(0));
  }

  std::vector<Term> train(std::span<const double> genes) override {
    std::vector<double> weights(genes.begin(), genes.end());
    if (polish_) {
      const auto slope = [this](auto x, auto gradient) { return propagate_back(x, gradient); };
      weights = descend(slope, weights, kPolishSteps, 1e-3).x;
    }
    Layer layer{{}, {}, std::vector(x_.rows(), 0.0)};
    layer.direct.back() = prune(weights);
    for (const Index j : kept_) {
      layer.hidden.insert(layer.hidden.end(), &weights[j * step_], &weights[output(j)]);
      layer.output.push_back(weights[output(j)]);
    }
    return {layer.term(scales_, target_)};
  }

 private:
  Index output(Index node) const { return (node + 1) * step_ - 1; }
  std::span<const double> ones() const { return x_.row(x_.rows() - 1); }

  // Fills h, and errors with prediction - y, for the cases from `first` on.
  void propagate(std::span<const double> genes, Index first, Tile h, Tile errors) const {
    activate(genes.data(), step_, x_.all().strip(first, h.columns), h);
    for (Index s = 0; s < h.columns; ++s) errors(0, s) = genes.back() - y_[first + s];
    dense::multiply(errors, dense::Into::kAdd, {&genes[output(0)], 0, step_}, h);
  }

  // Replaces the least relevant node by its mean for as long as that costs little. Leaves the
  // remaining nodes in kept_ and their errors in errors_, and returns the new constant.
  double prune(std::span<const double> genes) {
    propagate(genes, 0, h_, errors_);
    const std::span<double> e = errors_.row(0);
    kept_.clear();
    for (Index j = 0; j < nodes_; ++j) {
      kept_.push_back(j);
      const double centre = means_[j] = dense::dot(h_.row(j), ones()) / x_.columns();
      for (double& value : h_.row(j)) value -= centre;
      squares_[j] = dense::dot(h_.row(j), h_.row(j));
    }
    const auto relevance = [&](Index j) {
      const double c = genes[output(j)];
      return c * (c * squares_[j] - 2.0 * dense::dot(e, h_.row(j)));
    };
    double constant = genes.back();
    while (kept_.size() > 1) {
      for (const Index j : kept_) relevance_[j] = relevance(j);
      const Index j = std::ranges::min(kept_, {}, [this](Index k) { return relevance_[k]; });
      if (relevance_[j] > kLeastRelevance * dense::dot(e, e)) break;
      dense::multiply(errors_, dense::Into::kSubtract, {&genes[output(j)], 0, 0},
                      h_.all().band(j, 1));
      constant += genes[output(j)] * means_[j];
      std::erase(kept_, j);
    }
    return constant;
  }

  // (S/2) ln(sum of squares) plus a unit normal prior on each weight. The logarithm weighs the
  // prior by the noise that remains, so there is no decay rate to choose.
  double propagate_back(std::span<const double> genes, std::span<double> gradient) {
    const Index cases = x_.columns();
    Matrix by_hidden(nodes_, x_.rows());
    Matrix by_output(1, nodes_);
    double squares = 1e-12;
    double by_constant = 0.0;
    for (Index first = 0; first < cases; first += kCasesAtOnce) {
      const Index count = std::min(kCasesAtOnce, cases - first);
      const Tile h = h_.all().strip(0, count);
      const Tile errors = errors_.all().strip(0, count);
      const std::span<const double> e(errors.data, count);
      propagate(genes, first, h, errors);
      dense::zero_padding(errors);
      squares += dense::dot(e, e);
      by_constant += dense::dot(e, ones());
      dense::add_row_products(by_output, errors, h);
      for (Index j = 0; j < nodes_; ++j) {
        Pack* row = h.packs(j);
        for (Index s = 0; s < h.packs(); ++s) row[s] *= errors.packs(0)[s] * (1.0 - row[s]);
      }
      dense::add_row_products(by_hidden, h, x_.all().strip(first, count));
    }
    const double weight = cases / squares;
    for (Index j = 0; j < nodes_; ++j) {
      gradient[output(j)] = weight * by_output(0, j);
      for (Index i = 0; i < x_.rows(); ++i) {
        gradient[j * step_ + i] = weight * genes[output(j)] * by_hidden(j, i);
      }
    }
    gradient.back() = weight * by_constant;
    std::ranges::transform(gradient, genes, gradient.begin(), std::plus());
    return 0.5 * (cases * std::log(squares) + dense::dot(genes, genes));
  }

  bool polish_;
  Index nodes_;
  Index step_;  // genes to a node
  std::uint64_t seed_;
  Matrix scales_;
  Scale target_;
  Matrix x_;
  std::vector<double> y_;

  Matrix h_;
  Matrix errors_;
  std::vector<double> means_;
  std::vector<double> squares_;
  std::vector<double> relevance_;
  std::vector<Index> kept_;
};

}  // namespace

std::unique_ptr<Learner> make_network(const Design& design, const Samples& samples,
                                      std::uint64_t seed) {
  return std::make_unique<Network>(design, samples, seed);
}

}  // namespace skerry
