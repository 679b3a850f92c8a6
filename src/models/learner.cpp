#include "models/learner.hpp"

#include <algorithm>

#include "models/families.hpp"

namespace skerry {
namespace {

// Kernels and trees level off outside their cases; on top of a ridge they follow its trend.
class OnRidge final : public Learner {
 public:
  OnRidge(Design design, Samples samples, std::uint64_t seed)
      : ridge_(make_ridge(design, samples, seed)->train({})) {
    const std::vector<double> trend = predict(ridge_, samples.x);
    std::ranges::transform(samples.y, trend, samples.y.begin(), std::minus());
    design.on_ridge = false;
    rest_ = make_learner(design, samples, seed);
  }

  Genome genome() const override { return rest_->genome(); }
  double fitness(std::span<const double> genes) override { return rest_->fitness(genes); }
  double slope(std::span<const double> genes, std::span<double> gradient) override {
    return rest_->slope(genes, gradient);
  }

  std::vector<Term> train(std::span<const double> genes) override {
    std::vector<Term> terms = rest_->train(genes);
    terms.insert(terms.begin(), ridge_.begin(), ridge_.end());
    return terms;
  }

 private:
  std::vector<Term> ridge_;
  std::unique_ptr<Learner> rest_;
};

}  // namespace

std::unique_ptr<Learner> make_learner(const Design& design, const Samples& samples,
                                      std::uint64_t seed) {
  if (design.on_ridge) return std::make_unique<OnRidge>(design, samples, seed);
  // In the order of Family.
  constexpr std::array kFactories{make_ridge,   make_elm,    make_elm,      make_lssvm,
                                  make_network, make_forest, make_boosting, make_perceptron};
  return kFactories[static_cast<int>(design.family)](design, samples, seed);
}

}  // namespace skerry
