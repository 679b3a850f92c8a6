// Differential evolution (Storn and Price 1997), rand/1/bin. Trials are clamped to the box.
#include <memory>

#include "algorithms/swarm.hpp"

namespace skerry {
namespace {

class De final : public Algorithm {
 public:
  void declare(Parameters& parameters) override {
    variant_.declare(parameters);
    parameters.add("weight", f_, above(0.0, 2.0), "scale of the difference between donors (F)");
    parameters.add("crossover", cr_, closed(0.0, 1.0),
                   "chance that a coordinate comes from the mutant (Cr)");
  }

  Traits traits(Index /*dimension*/) const override { return {.least_population = 4}; }

  void prepare(const Search& search) override {
    trials_ = Population(search.dimension(), search.population.size());
    picks_ = Points(search.population.size(), 4);
  }

  void step(const Search& search) override {
    pick(search);
    const PointsView members = search.population.x;
    const PointsView picks = picks_;
    const auto build = [&, f = Pack(f_), cr = Pack(cr_)](Index i, Row r) {
      const ConstRow x = members[i];
      const ConstRow a = members[static_cast<Index>(picks[0](i))];
      const ConstRow b = members[static_cast<Index>(picks[1](i))];
      const ConstRow c = members[static_cast<Index>(picks[2](i))];
      const auto forced = static_cast<Index>(picks[3](i));
      set_coordinate(r, forced, -1.0);
      search.box.assign_clamped(
          r, [&](Index j) { return xsimd::select(r[j] < cr, a[j] + f * (b[j] - c[j]), x[j]); });
    };
    greedy_phase(search, trials_, variant_.batch_size(members.size()), build, Ties::kReplace);
  }

 private:
  // For each member: three others, all different, and the coordinate that always crosses over.
  void pick(const Search& search) {
    const Index n = search.population.size();
    search.random.fill_uniform(picks_, 4);
    for (Index j = 0; j < picks_[0].packs(); ++j) {
      const Pack self = lane_indices(j);
      const Pack a = whole_below(n - 1, picks_[0][j]);
      const Pack b = whole_below(n - 2, picks_[1][j]);
      const Pack c = whole_below(n - 3, picks_[2][j]);
      picks_[0][j] = skipping(a, self);
      picks_[1][j] = skipping(skipping(b, a), self);
      picks_[2][j] = skipping(skipping(skipping(c, b), a), self);
      picks_[3][j] = whole_below(search.dimension(), picks_[3][j]);
    }
  }

  Variant variant_;
  double f_ = 0.5;
  double cr_ = 0.7;

  Population trials_;
  Points picks_;  // a coordinate for each member
};

}  // namespace

std::unique_ptr<Algorithm> make_de() { return std::make_unique<De>(); }

}  // namespace skerry
