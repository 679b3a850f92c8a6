// ETLBO's elite island: the best known point G tutors only the weakest members.
// The paper's equation is lost; w + r1 (G - TF w) is rebuilt from its prose and gives its results.
#include <memory>

#include "algorithms/teaching.hpp"

namespace skerry {
namespace {

// With two rounds a generation, the shifted sphere ends at 3e-14 instead of 4e-27.
constexpr Index kRounds = 4;

class Coach final : public Teaching {
 public:
  Traits traits(Index /*dimension*/) const override {
    return {.interval = variant_.paper() ? 1 : 10};
  }

  void step(const Search& search) override {
    const Index n = search.population.size();
    const Index round = variant_.batch_size(ceil_div(n, kRounds));
    tutor_worst(search, n, round, [&](ConstRow w, Index best, Row trial) {
      const ConstRow g = best_known(search, best);
      if (!variant_.paper()) return leap(search, w, g, trial);
      const double r1 = trial(0);
      const double tf = teaching_factor(search.random);
      search.box.assign_clamped(trial, [&](Index j) { return w[j] + r1 * (g[j] - tf * w[j]); });
    });
  }
};

}  // namespace

std::unique_ptr<Algorithm> make_coach() { return std::make_unique<Coach>(); }

}  // namespace skerry
