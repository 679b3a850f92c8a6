// Artificial bee colony (Karaboga 2005). A colony of N bees works N / 2 food sources, which are the
// island's members.
#include <cmath>
#include <memory>
#include <utility>

#include "algorithms/swarm.hpp"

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
    picks_ = Points(n, kPicks);
  }

  void step(const Search& search) override {
    (*sources_).assign(lane_indices);
    forage(search, Bees::kEmployed);
    recruit_onlookers(search);
    forage(search, Bees::kOnlookers);
    scout(search);
  }

  void on_arrival(const Search& /*search*/, Index slot) override { failures_[slot] = 0; }

  void fields(Archive& archive) override { archive("failures", failures_); }

 private:
  enum class Bees { kEmployed, kOnlookers };
  enum Pick { kPartner, kCoordinate, kPhi, kValue, kPicks };

  Index source(Index bee) const { return static_cast<Index>((*sources_)(bee)); }
  Index coordinate(Index bee) const { return static_cast<Index>(picks_[kCoordinate](bee)); }

  void forage(const Search& search, Bees bees) {
    const Index n = search.population.size();
    const Row partner = picks_[kPartner];
    const Row coordinate = picks_[kCoordinate];
    const Row phi = picks_[kPhi];
    search.random.fill_uniform(picks_, 3);
    partner.assign(
        [&](Index j) { return skipping(whole_below(n - 1, partner[j]), (*sources_)[j]); });
    coordinate.assign([&](Index j) { return whole_below(search.dimension(), coordinate[j]); });
    phi.assign([&](Index j) { return 2.0 * phi[j] - 1.0; });

    const Index batch_size = variant_.batch_size(n);
    for (Index first = 0; first < n; first += batch_size) {
      for (Index bee = first; bee < first + batch_size; ++bee) {
        picks_[kValue](bee) = moved(search, bee);
      }
      if (bees == Bees::kOnlookers && batch_size > 1) {
        try_copies(search);
      } else {
        try_in_place(search, first, batch_size);
      }
    }
  }

  // Each bee changes one coordinate of its source: x_j + phi (x_j - x_kj).
  double moved(const Search& search, Index bee) const {
    const Index j = coordinate(bee);
    const double x = search.population.x[source(bee)](j);
    const double partner = search.population.x[static_cast<Index>(picks_[kPartner](bee))](j);
    const double value = x + picks_[kPhi](bee) * (x - partner);
    return std::min(std::max(value, search.box.lower()(j)), search.box.upper()(j));
  }

  // Bees whose sources follow one another need no copies, which would cost as much as a quick
  // objective. A change that fails is taken back.
  void try_in_place(const Search& search, Index first, Index count) {
    Population& members = search.population;
    const Index slot = source(first);
    const Row value = picks_[kValue];
    for (Index i = 0; i < count; ++i) {
      const Row x = members.x[slot + i];
      const Index j = coordinate(first + i);
      set_coordinate(x, j, std::exchange(value(first + i), x(j)));
    }
    search.evaluator.evaluate(PointsView(members.x).slice(slot, count), trials_.f);
    for (Index i = 0; i < count; ++i) {
      if (improves(members, slot + i, trials_.f[i])) continue;
      set_coordinate(members.x[slot + i], coordinate(first + i), value(first + i));
    }
  }

  void try_copies(const Search& search) {
    Population& members = search.population;
    for (Index bee = 0; bee < members.size(); ++bee) {
      trials_.x[bee].copy(members.x[source(bee)]);
      set_coordinate(trials_.x[bee], coordinate(bee), picks_[kValue](bee));
    }
    search.evaluate(trials_);
    for (Index bee = 0; bee < members.size(); ++bee) {
      if (improves(members, source(bee), trials_.f[bee])) {
        members.x[source(bee)].copy(trials_.x[bee]);
      }
    }
  }

  // Also takes the better score, and counts the failures since.
  bool improves(Population& members, Index slot, Score f) {
    ++failures_[slot];
    if (members.f[slot] <= f) return false;
    members.f[slot] = f;
    failures_[slot] = 0;
    return true;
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
