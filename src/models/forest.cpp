// The mean of deep, extremely randomised trees.
#include <algorithm>

#include "models/families.hpp"
#include "models/trees.hpp"

namespace skerry {
namespace {

constexpr Index kTrees = 100;
constexpr Index kDepth = 60;
constexpr Index kMostLeaves = 2000;  // roughly; this bounds the model file
constexpr Index kEconomicalCases = 8000;

class Forest final : public Learner {
 public:
  Forest(const Design& design, Samples samples, std::uint64_t seed)
      : samples_(std::move(samples)),
        drawn_(design.economical ? std::min(samples_.size(), kEconomicalCases) : samples_.size()),
        seed_(seed) {}

  std::vector<Term> train(std::span<const double> /*genes*/) override {
    const Index least_leaf = ceil_div(drawn_, kMostLeaves);
    TreeGrower grower(samples_.x, {kDepth, least_leaf, 1.0 / kTrees, 0.0, least_leaf > 1 ? 2 : 1},
                      seed_);
    std::vector<Index> cases = indices(samples_.size());
    Trees trees;
    for (Index t = 0; t < kTrees; ++t) {
      grower.grow(trees, samples_.y, drawn_ < samples_.size() ? grower.draw(cases, drawn_) : cases);
    }
    return {trees.term()};
  }

 private:
  Samples samples_;
  Index drawn_;  // cases for each tree
  std::uint64_t seed_;
};

}  // namespace

std::unique_ptr<Learner> make_forest(const Design& design, const Samples& samples,
                                     std::uint64_t seed) {
  return std::make_unique<Forest>(design, samples, seed);
}

}  // namespace skerry
