// Microseconds of CPU for one fitness evaluation, for soft_sensors.py:
//   benchmark_fitness elm|elm-loo|lssvm ROWS INPUTS NODES
#include <fmt/format.h>

#include <algorithm>
#include <ctime>
#include <string>

#include "models/learner.hpp"
#include "skerry/core/random.hpp"

using namespace skerry;

int main(int argc, char** argv) {
  if (argc != 5) return 2;
  const std::string model = argv[1];
  const Index rows = std::atol(argv[2]);
  Random random(1);
  Samples samples{Matrix(std::atol(argv[3]), rows), {}, indices(rows)};
  for (Index s = 0; s < rows; ++s) {
    for (Index j = 0; j < samples.inputs(); ++j) samples.x(j, s) = random.uniform();
    samples.y.push_back(random.normal());
  }
  const auto learner =
      make_learner({.family = model == "lssvm" ? Family::kLssvm : Family::kElm,
                    .fitness = model == "elm-loo" ? Fitness::kLeaveOneOut : Fitness::kTraining,
                    .hidden = std::atol(argv[4]),
                    .kernel = Kernel::kRbf},
                   samples, 1);
  const std::vector<double> genes = learner->genome().untuned;

  constexpr int kRepeats = 20;
  double best = kInfinity;
  for (int round = 0; round < 20; ++round) {
    const std::clock_t start = std::clock();
    for (int i = 0; i < kRepeats; ++i) {
      if (!(learner->fitness(genes) > 0.0)) return 1;
    }
    best = std::min(best, 1e6 * (std::clock() - start) / CLOCKS_PER_SEC / kRepeats);
  }
  fmt::print("{}\n", best);
}
