// Trained by Adam with decoupled weight decay (Loshchilov and Hutter 2019). Its cost hardly grows
// with the cases, so on large tables it finds the detail that a limited number of kernels miss.
#include "models/perceptron.hpp"

#include <algorithm>
#include <cmath>

#include "core/exponential.hpp"
#include "data/scaling.hpp"
#include "models/families.hpp"
#include "numerics/dense.hpp"
#include "skerry/core/random.hpp"

namespace skerry {
namespace {

using dense::Into;
using dense::Left;

// Model files depend on these three.
constexpr Index kNodes = 48;
constexpr Index kHiddenLayers = 3;
constexpr double kReach = 5.0;  // deviations

constexpr Index kBatch = 128;
constexpr double kHighestRate = 0.01;
constexpr double kInputShrinkage = 8.0;  // times the decay

std::string layer_name(Index layer) { return "weights" + std::to_string(layer); }

// Scaled, and levelling off far from the mean so that a spike cannot throw the network; then a 1.
Matrix input_layer(ConstTile x, const Matrix& scales) {
  Matrix z = scaled(x, scales, 1);
  for (Index j = 0; j < x.rows; ++j) {
    for (double& v : z.row(j)) v /= std::sqrt(1.0 + v * v / (kReach * kReach));
  }
  return z;
}

// `slopes`, if it has rows, gets dh / da.
void activate(Tile a, Tile slopes = {}) {
  for (Index i = 0; i < a.rows; ++i) {
    for (Index j = 0; j < a.packs(); ++j) {
      const Pack share = sigmoid(a.packs(i)[j]);
      const Pack h = a.packs(i)[j] *= share;
      if (slopes.rows > 0) slopes.packs(i)[j] = share + h * (1.0 - share);
    }
  }
}

// The weights(input, node) of one layer, with what it holds of a batch, a case in each row.
struct TrainedLayer {
  TrainedLayer(Index inputs, Index nodes, Random& random)
      : weights(inputs, nodes),
        gradient(weights),
        momentum(weights),
        squares(weights),
        input(kBatch, inputs),
        input_slopes(input),
        by_output(kBatch, nodes) {
    const double size = 1.0 / std::sqrt(inputs);
    for (Index i = 0; i < inputs; ++i) {
      for (double& weight : weights.row(i)) weight = size * random.normal();
    }
  }

  // Shrinks each input's weights by a length, as the group lasso does, so that idle inputs drop
  // out. The length is less for those that are clearly at work.
  void shrink_inputs(double length) {
    const Index inputs = weights.rows() - 1;
    const auto square = [this](Index i) {
      return dense::dot(weights.row(i), weights.row(i)) + 1e-12;
    };
    double usual = 0.0;
    for (Index i = 0; i < inputs; ++i) usual += square(i) / inputs;
    for (Index i = 0; i < inputs; ++i) {
      const double own = square(i);
      const double factor = 1.0 / (1.0 + length / (1.0 + 2.0 * own / usual) / std::sqrt(own));
      for (double& weight : weights.row(i)) weight *= factor;
    }
  }

  void descend(double rate, double decay) {
    dense::multiply(gradient, Into::kSet, Left::transposed(input), by_output);
    for (Index i = 0; i < weights.rows(); ++i) {
      for (Index j = 0; j < weights.packs(); ++j) {
        // The small terms keep a weight that has no gradient clear of subnormal numbers.
        const Pack g = gradient.packs(i)[j];
        const Pack m = momentum.packs(i)[j] = 0.9 * momentum.packs(i)[j] + 0.1 * g + 1e-30;
        const Pack v = squares.packs(i)[j] = 0.99 * squares.packs(i)[j] + 0.01 * g * g + 1e-18;
        weights.packs(i)[j] -= rate * (m / xsimd::sqrt(v) + decay * weights.packs(i)[j]);
      }
    }
  }

  Matrix weights;
  Matrix gradient;
  Matrix momentum;
  Matrix squares;
  Matrix input;
  Matrix input_slopes;
  Matrix by_output;  // the output, then the gradient of the loss by it
};

class Perceptron final : public Learner {
 public:
  Perceptron(const Samples& samples, std::uint64_t seed)
      : scales_(scales_of(samples.x, Scale::of_spread)),
        target_(Scale::of_spread(samples.y)),
        cases_(Matrix::transpose_of(input_layer(samples.x, scales_))),
        y_(target_(samples.y)),
        seed_(seed) {}

  std::vector<Term> train(std::span<const double> /*genes*/) override {
    Random random(seed_);
    std::vector<TrainedLayer> layers;
    for (Index l = 0; l <= kHiddenLayers; ++l) {
      layers.emplace_back(l == 0 ? cases_.columns() : kNodes, l < kHiddenLayers ? kNodes : 1,
                          random);
    }
    // 75 passes over 20,000 cases, and 17 over 200,000. The decay is a prior, so more cases
    // outweigh it.
    const auto count = static_cast<double>(cases_.rows());
    const auto steps =
        static_cast<Index>(std::min(200.0 * count, 1.5e6 * std::pow(count / 2e4, 0.35)) / kBatch) +
        1;
    const double decay = std::min(0.05, 900.0 / count);
    std::vector<Index> order = indices(cases_.rows());
    std::vector<double> y(kBatch);
    for (Index step = 0, next = 0; step < steps; ++step) {
      for (Index s = 0; s < std::ssize(y); ++s, next = (next + 1) % cases_.rows()) {
        std::swap(order[next], order[next + random.below(cases_.rows() - next)]);
        std::ranges::copy(cases_.row(order[next]), layers[0].input.row(s).begin());
        y[s] = y_[order[next]];
      }
      const double phase = (step + 0.5) / steps;
      learn(layers, y, kHighestRate * std::min(20.0 * phase, 1.0 - phase), decay);
    }
    Term term{
        "perceptron",
        {{"scales", scales_}, {"target", Matrix(std::array{target_.centre, target_.unit()})}}};
    for (Index l = 0; l <= kHiddenLayers; ++l) {
      term.arrays.push_back({layer_name(l), layers[l].weights});
    }
    return {term};
  }

 private:
  static void learn(std::span<TrainedLayer> layers, std::span<const double> y, double rate,
                    double decay) {
    const Index last = std::ssize(layers) - 1;
    for (Index l = 0; l < last; ++l) {
      TrainedLayer& next = layers[l + 1];
      dense::multiply(next.input, Into::kSet, Left::plain(layers[l].input), layers[l].weights);
      activate(next.input, next.input_slopes);
      for (Index s = 0; s < std::ssize(y); ++s) {
        next.input.row(s).back() = 1.0;
        next.input_slopes.row(s).back() = 0.0;
      }
    }
    Matrix& errors = layers[last].by_output;
    dense::multiply(errors, Into::kSet, Left::plain(layers[last].input), layers[last].weights);
    for (Index s = 0; s < std::ssize(y); ++s) errors(s, 0) -= y[s];
    for (Index l = last; l > 0; --l) {
      Matrix& before = layers[l - 1].by_output;
      dense::multiply(before, Into::kSet, Left::plain(layers[l].by_output),
                      Matrix::transpose_of(layers[l].weights));
      for (Index s = 0; s < before.rows(); ++s) {
        for (Index j = 0; j < before.packs(); ++j) {
          before.packs(s)[j] *= layers[l].input_slopes.packs(s)[j];
        }
      }
    }
    for (TrainedLayer& layer : layers) layer.descend(rate, decay);
    layers[0].shrink_inputs(kInputShrinkage * rate * decay);
  }

  Matrix scales_;
  Scale target_;
  Matrix cases_;  // (case, input)
  std::vector<double> y_;
  std::uint64_t seed_;
};

}  // namespace

std::unique_ptr<Learner> make_perceptron(const Design& /*design*/, const Samples& samples,
                                         std::uint64_t seed) {
  return std::make_unique<Perceptron>(samples, seed);
}

void check_perceptron(const Term& term, Index inputs) {
  term.shaped("scales", inputs, 2);
  term.shaped("target", 1, 2);
  Index nodes = inputs + 1;
  for (Index l = 0; l < kHiddenLayers; ++l) {
    nodes = term.shaped(layer_name(l), nodes, kNodes).columns();
  }
  term.shaped(layer_name(kHiddenLayers), nodes, 1);
}

void predict_perceptron(const Term& term, ConstTile x, Tile out) {
  Matrix h = input_layer(x, term["scales"]);
  for (Index l = 0; l < kHiddenLayers; ++l) {
    Matrix next(kNodes, x.columns);
    dense::multiply(next, Into::kSet, Left::transposed(term[layer_name(l)]), h);
    activate(next);
    std::ranges::fill(next.row(kNodes - 1), 1.0);
    h = std::move(next);
  }
  dense::multiply(out, Into::kSet, Left::transposed(term[layer_name(kHiddenLayers)]), h);
  const Matrix& target = term["target"];
  for (Index s = 0; s < x.columns; ++s) out(0, s) = std::fma(out(0, s), target(0, 1), target(0, 0));
}

}  // namespace skerry
