#pragma once

#include <vector>

#include "algorithms/variant.hpp"

namespace skerry {

// Follows the worst member as scores change, in a knock-out tournament that the worse one wins.
class WorstMember {
 public:
  explicit WorstMember(Index n = 0) : winners_(2 * n) {}

  void reset(const Scores& f);
  void update(const Scores& f, Index changed);
  Index index() const { return winners_[1]; }

 private:
  std::vector<Index> winners_;  // match k is between the winners of 2 k and 2 k + 1
};

// What TLBO, ETLBO's coach and CG-TLBO have in common. Every move is greedy and clamped to the box.
class Teaching : public Algorithm {
 public:
  void declare(Parameters& parameters) override { variant_.declare(parameters); }
  void prepare(const Search& search) override;

 protected:
  static double teaching_factor(Random& random) { return 1.0 + static_cast<double>(random.coin()); }

  // The better of the island's best member and the teacher that the last exchange published.
  static ConstRow best_known(const Search& search, Index island_best);

  // A teacher B pulls a class with mean M by B - TF M, or in the invariant form by TF (B - M).
  void set_pulls(ConstRow b, ConstRow m);
  ConstRow draw_pull(Random& random) const { return pulls_[static_cast<Index>(random.coin())]; }

  // Each member moves towards a random classmate, or away if it is the better of the two.
  void learner_phase(const Search& search);

  // `trials` in all, `round` at a time, each for one of the members that are then worst:
  // build(worst, index of the best, trial filled with uniform numbers).
  template <class Build>
  void tutor_worst(const Search& search, Index trials, Index round, Build build) {
    if (round == 1) return tutor_singly(search, trials, build);
    Population& members = search.population;
    const Index last = members.size() - 1;
    for (Index done = 0; done < trials; done += round) {
      const Index count = std::min(round, trials - done);
      rank(members.f, order_);
      build_from_draws(search.random, trials_.x, count,
                       [&](Index i, Row r) { build(members.x[order_[last - i]], order_[0], r); });
      search.evaluate(trials_, count);
      for (Index i = 0; i < count; ++i) {
        const Index slot = order_[last - i];
        if (trials_.f[i] < members.f[slot]) members.set(slot, trials_.x[i], trials_.f[i]);
      }
    }
  }

  // w' = w + 2 r (g - w): centred on g, so it can overshoot rather than only contract.
  static void leap(const Search& search, ConstRow w, ConstRow g, Row r) {
    search.box.assign_clamped(r, [&](Index j) { return w[j] + 2.0 * r[j] * (g[j] - w[j]); });
  }

  Variant variant_;
  Population trials_;

 private:
  template <class Build>
  void tutor_singly(const Search& search, Index trials, Build build) {
    Population& members = search.population;
    Index best = members.best();
    worst_.reset(members.f);
    for (Index done = 0; done < trials; ++done) {
      const Index slot = worst_.index();
      search.random.fill_coarse(trials_.x[0]);
      build(members.x[slot], best, trials_.x[0]);
      const Score f = search.evaluate(trials_.x[0]);
      if (members.f[slot] <= f) continue;
      members.set(slot, trials_.x[0], f);
      if (ranks_before(members.f, slot, best)) best = slot;
      worst_.update(members.f, slot);
    }
  }

  Points pulls_;  // for TF = 1 and TF = 2
  std::vector<Index> order_;
  WorstMember worst_;
};

}  // namespace skerry
