// Artificial bee colony (Karaboga 2005). A colony of N bees works N / 2 food sources, which are the
// island's members.
#include <cmath>
#include <memory>

#include "swarm.hpp"

namespace skerry {
namespace {

class Abc final : public Swarm {
 public:
  void declare(Parameters& parameters) override {
    variant_.declare(parameters);
    parameters.add("limit", limit_, at_least(1), "failed trials before a source is abandoned");
  }

  Traits traits(Index /*dimension*/) const override {
    return {.least_population = 4, .points_per_member = 2.0};
  }

  Index members(Index n) const override { return n / 2; }
  Index cost(Index n) const override { return 2 * members(n); }

  void prepare(const Search& search) override {
    const Index n = search.population.size();
    failures_.resize(n);
    trials_ = Population(search.dimension(), n);
    sources_ = wheel_ = Point(n);
    picks_ = Points(n, 3);
  }

  void step(const Search& search) override {
    (*sources_).assign(lane_indices);
    forage(search);
    recruit_onlookers(search);
    forage(search);
    scout(search);
  }

  void on_arrival(const Search& /*search*/, Index slot) override { failures_[slot] = 0; }

  void fields(Archive& archive) override { archive("failures", failures_); }

 private:
  Index source(Index bee) const { return static_cast<Index>((*sources_)(bee)); }

  // Each bee changes one coordinate of its source: x_j + phi (x_j - x_kj).
  void forage(const Search& search) {
    const Index n = search.population.size();
    const Row partner = picks_[0];
    const Row coordinate = picks_[1];
    const Row phi = picks_[2];
    search.random.fill_uniform(picks_, 3);
    partner.assign(
        [&](Index j) { return skipping(whole_below(n - 1, partner[j]), (*sources_)[j]); });
    coordinate.assign([&](Index j) { return whole_below(search.dimension(), coordinate[j]); });
    phi.assign([&](Index j) { return 2.0 * phi[j] - 1.0; });

    const PointsView members = search.population.x;
    const ConstRow low = search.box.lower();
    const ConstRow high = search.box.upper();
    const Index batch_size = variant_.batch_size(n);
    for (Index first = 0; first < n; first += batch_size) {
      for (Index bee = first; bee < first + batch_size; ++bee) {
        const ConstRow x = members[source(bee)];
        const auto d = static_cast<Index>(coordinate(bee));
        const double moved =
            x(d) + phi(bee) * (x(d) - members[static_cast<Index>(partner(bee))](d));
        const Row trial = trials_.x[bee - first];
        trial.copy(x);
        set_coordinate(trial, d, std::min(std::max(moved, low(d)), high(d)));
      }
      search.evaluate(trials_, batch_size);
      for (Index i = 0; i < batch_size; ++i) judge(search.population, source(first + i), i);
    }
  }

  void judge(Population& members, Index slot, Index trial) {
    ++failures_[slot];
    if (members.f[slot] <= trials_.f[trial]) return;
    members.set(slot, trials_.x[trial], trials_.f[trial]);
    failures_[slot] = 0;
  }

  // A roulette with weights 1 / (1 + f), or 1 + |f| below zero. A failed source has almost none.
  void recruit_onlookers(const Search& search) {
    const Index n = search.population.size();
    const Row wheel = *wheel_;
    to_numbers(search.population.f, wheel.coordinates());
    wheel.assign([wheel](Index j) {
      const Pack f = wheel[j];
      const Pack weight = xsimd::select(f < Pack(0.0), 1.0 - f, 1.0 / (1.0 + xsimd::abs(f)));
      return xsimd::select(xsimd::isnan(f), Pack(1e-300), weight);
    });
    double total = 0.0;
    for (double& edge : wheel.coordinates()) edge = total += edge;

    search.random.fill_uniform(*sources_);
    for (double& bee : (*sources_).coordinates()) {
      // A bisection without branches, which random spins would mispredict.
      const double spin = bee * total;
      Index found = 0;
      for (Index span = n; span > 1; span -= span / 2) {
        found += span / 2 & -static_cast<Index>(wheel(found + span / 2 - 1) <= spin);
      }
      bee = static_cast<double>(found);
    }
  }

  void scout(const Search& search) {
    Index most = 0;
    for (const Index count : failures_) most = std::max(most, count);
    if (most <= limit_) return;
    const Index slot = std::ranges::find(failures_, most) - failures_.begin();
    search.box.sample(search.random, search.population.x[slot]);
    search.population.f[slot] = search.evaluate(search.population.x[slot]);
    failures_[slot] = 0;
  }

  Index limit_ = 200;

  std::vector<Index> failures_;

  Population trials_;
  Point sources_;  // these three have a coordinate for each bee of a phase
  Point wheel_;
  Points picks_;
};

}  // namespace

std::unique_ptr<Algorithm> make_abc() { return std::make_unique<Abc>(); }

}  // namespace skerry
