// Adaptive salp swarm: SSA with a start on the Bloch sphere and a falling inertia for followers.
// The paper's inertia shrinks a follower towards the origin; the invariant form's, towards the
// food.
#include <cmath>
#include <memory>

#include "algorithms/salps.hpp"

namespace skerry {
namespace {

class Assa final : public Salps {
 public:
  void declare(Parameters& parameters) override {
    Salps::declare(parameters);
    parameters.add("inertia", first_inertia_, closed(0.0, 1.0), "the followers' weight, at first");
    parameters.add("final-inertia", last_inertia_, closed(0.0, 1.0), "the same, at the end");
  }

  void step(const Search& search) override {
    const double v = std::lerp(first_inertia_, last_inertia_, search.schedule.phase());
    if (variant_.paper()) return swim(search, [v](Index, Pack midpoint) { return v * midpoint; });
    swim(search, [v, f = food()](Index j, Pack midpoint) { return f[j] + v * (midpoint - f[j]); });
  }

 private:
  // A random point of the sphere gives one coordinate to each of three candidates.
  void populate(const Search& search) override {
    Population candidates(search.dimension(), 3 * search.population.size());
    Points& c = candidates.x;
    for (Index i = 0; i < c.size(); i += 3) {
      search.random.fill_uniform(c[i]);
      search.random.fill_uniform(c[i + 1]);
      for (Index j = 0; j < c[i].packs(); ++j) {
        const Pack polar = 0.5 * c[i][j];  // both in turns
        const Pack azimuth = c[i + 1][j];
        c[i][j] = 0.5 + 0.5 * cos_turns(azimuth) * sin_turns(polar);
        c[i + 1][j] = 0.5 + 0.5 * sin_turns(azimuth) * sin_turns(polar);
        c[i + 2][j] = 0.5 + 0.5 * cos_turns(polar);
      }
    }
    for (Index i = 0; i < c.size(); ++i) search.box.from_unit(c[i], c[i]);
    search.evaluate(candidates);
    line_up(search, candidates);
  }

  double first_inertia_ = 0.9;
  double last_inertia_ = 0.4;
};

}  // namespace

std::unique_ptr<Algorithm> make_assa() { return std::make_unique<Assa>(); }

}  // namespace skerry
