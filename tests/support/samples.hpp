#pragma once

#include <cmath>

#include "models/learner.hpp"
#include "skerry/core/random.hpp"

namespace skerry::testing {

// A curved function of the first two inputs, which have very different scales, plus noise.
inline Samples curved_samples(Index count, Index inputs, double noise, std::uint64_t seed = 1) {
  Random random(seed);
  Samples samples{Matrix(inputs, count), {}, {}};
  for (Index s = 0; s < count; ++s) {
    for (Index j = 0; j < inputs; ++j) samples.x(j, s) = random.uniform();
    const double a = samples.x(0, s);
    samples.y.push_back(50.0 + std::sin(4.0 * a) + a * samples.x(1, s) + noise * random.normal());
    samples.x(1, s) = 3000.0 + 100.0 * samples.x(1, s);
    samples.numbers.push_back(s + 1);
  }
  return samples;
}

inline std::vector<Term> train_untuned(const Design& design, const Samples& samples) {
  const auto learner = make_learner(design, samples, 1);
  return learner->train(learner->genome().untuned);
}

inline const Design kWarpedLssvm{.family = Family::kLssvm,
                                 .fitness = Fitness::kEvidence,
                                 .warp_inputs = true,
                                 .warp_target = true,
                                 .mix_inputs = true};

}  // namespace skerry::testing
