#pragma once

#include <vector>

#include "skerry/algorithms/variant.hpp"

namespace skerry {

// What TLBO, ETLBO's coach and CG-TLBO have in common. Every move is greedy and clamped to the box.
class Teaching : public Algorithm {
 public:
  void declare(Parameters& parameters) override { variant_.declare(parameters); }
  void prepare(const Search& search) override;

 protected:
  static double teaching_factor(Random& random) { return 1.0 + static_cast<double>(random.coin()); }

  // The better of the island's best member and the teacher that the last exchange published.
  static ConstRow best_known(const Search& search, Index island_best);

  // Each member moves towards a random classmate, or away if it is the better of the two.
  void learner_phase(const Search& search);

  // One trial for each of the `count` worst members: build(worst, index of the best, trial).
  template <class Build>
  void tutor_worst(const Search& search, Index count, Build build) {
    Population& members = search.population;
    const Index last = members.size() - 1;
    if (count == 1) {
      order_[0] = members.best();
      order_[last] = members.worst();
    } else {
      rank(members.f, order_);
    }
    for (Index i = 0; i < count; ++i) build(members.x[order_[last - i]], order_[0], trials_.x[i]);
    search.evaluate(trials_, count);
    for (Index i = 0; i < count; ++i) {
      const Index slot = order_[last - i];
      if (trials_.f[i] < members.f[slot]) members.set(slot, trials_.x[i], trials_.f[i]);
    }
  }

  // w' = w + 2 r (g - w): centred on g, so it can overshoot rather than only contract.
  static void leap(const Search& search, ConstRow w, ConstRow g, Row trial) {
    const Row r = trial;
    search.random.fill_uniform(r);
    search.box.assign_clamped(trial, [&](Index j) { return w[j] + 2.0 * r[j] * (g[j] - w[j]); });
  }

  Variant variant_;
  Population trials_;

 private:
  std::vector<Index> order_;
};

}  // namespace skerry
