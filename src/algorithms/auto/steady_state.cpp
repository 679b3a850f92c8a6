#include "algorithms/auto/steady_state.hpp"

#include "algorithms/parts/stall.hpp"
#include "skerry/core/parameters.hpp"

namespace skerry::portfolio {
namespace {

constexpr Index kLeastMembers = 16;
constexpr Index kLeastParents = 4;
constexpr Interval kWeight{0.3, 0.9};
constexpr double kChanceOfFullCrossover = 0.7;

}  // namespace

SteadyState::SteadyState(Index dimension, Index width)
    : size_(std::clamp(4 * dimension, kLeastMembers, std::max(kLeastMembers, width))),
      members_(dimension, 0) {}

// Current-to-best/1, with the incumbent as the best, and binomial crossover.
void SteadyState::propose(const Search& search, const Incumbent& incumbent, Row x) const {
  Random& random = search.random;
  const Index n = members_.size();
  if (n < kLeastParents) return search.box.sample(random, x);

  const Index first = random.below(n);
  const ConstRow a = members_.x[first];
  const ConstRow b = members_.x[random.below_except(n, first)];
  const ConstRow current = members_.x[random.below(n)];
  const ConstRow best = *incumbent.x;
  const double weight = kWeight.low + (kWeight.high - kWeight.low) * random.uniform();
  const double crossover = random.uniform() < kChanceOfFullCrossover ? 1.0 : random.uniform();
  random.fill_uniform(x);
  x(random.below(x.dimension())) = 0.0;  // one coordinate always crosses
  search.box.assign_clamped(x, [&](Index j) {
    const Pack mutant = current[j] + weight * (best[j] - current[j] + a[j] - b[j]);
    return xsimd::select(x[j] <= Pack(crossover), mutant, current[j]);
  });
}

void SteadyState::offer(ConstRow x, Score f) {
  if (f.failed()) return;
  const Index n = members_.size();
  if (n < size_) members_.resize(n + 1);  // the new member ranks last
  if (const Index worst = members_.worst(); f < members_.f[worst]) members_.set(worst, x, f);
  if (n == size_ && alike(members_.f[members_.best()], members_.f[members_.worst()])) {
    members_.resize(0);
  }
}

}  // namespace skerry::portfolio
