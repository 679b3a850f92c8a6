// Particle swarm (Kennedy and Eberhart 1995) with a falling inertia and a speed limit.
// The island's members are the particles' own best points, so those are what migrate.
#include <cmath>
#include <memory>

#include "algorithms/swarm.hpp"

namespace skerry {
namespace {

class Pso final : public Swarm {
 public:
  void declare(Parameters& parameters) override {
    variant_.declare(parameters);
    parameters.add("inertia", first_inertia_, closed(0.0, 1.0),
                   "share of its velocity that a particle keeps, at first");
    parameters.add("final-inertia", last_inertia_, closed(0.0, 1.0), "the same, at the end");
    parameters.add("cognitive", c1_, closed(0.0, 4.0), "pull towards the particle's own best (c1)");
    parameters.add("social", c2_, closed(0.0, 4.0), "pull towards the swarm's best (c2)");
    parameters.add("speed", speed_, above(0.0, 1.0), "longest move, in box widths");
  }

  void prepare(const Search& search) override {
    particles_ = Population(search.dimension(), search.population.size());
    velocity_ = particles_.x;
    draws_ = Draws(search.dimension(), 2);
  }

  void step(const Search& search) override {
    Population& bests = search.population;
    const double w = std::lerp(first_inertia_, last_inertia_, search.schedule.phase());
    Index leader = bests.best();
    if (variant_.update == Update::kBatch) {
      draws_.each(search.random, bests.size(),
                  [&](Index i, PointsView r) { fly(search, i, leader, w, r); });
      search.evaluate(particles_);
      bests.keep_better(particles_, 0, bests.size());
      return;
    }
    draws_.each(search.random, bests.size(), [&](Index i, PointsView r) {
      fly(search, i, leader, w, r);
      const Score f = search.evaluate(particles_.x[i]);
      if (f < bests.f[leader]) leader = i;
      if (f < bests.f[i]) bests.set(i, particles_.x[i], f);
    });
  }

  void on_arrival(const Search& search, Index slot) override {
    particles_.x[slot].copy(search.population.x[slot]);
    velocity_[slot].assign([](Index) { return Pack(0.0); });
  }

  void fields(Archive& archive) override {
    archive("position", particles_.x);
    archive("velocity", velocity_);
  }

 private:
  // A particle stops at a bound and loses that component of its velocity.
  [[gnu::always_inline]] void fly(const Search& search, Index i, Index leader, double w,
                                  PointsView r) {
    const Row x = particles_.x[i];
    const Row v = velocity_[i];
    const ConstRow p = search.population.x[i];
    const ConstRow g = search.population.x[leader];
    const ConstRow low = search.box.lower();
    const ConstRow high = search.box.upper();
    const Pack c1(c1_);
    const Pack c2(c2_);
    const Pack speed(speed_);
    for (Index j = 0; j < x.packs(); ++j) {
      const Pack limit = speed * (high[j] - low[j]);
      const Pack pulled = w * v[j] + c1 * r[0][j] * (p[j] - x[j]) + c2 * r[1][j] * (g[j] - x[j]);
      const Pack move = xsimd::clip(pulled, -limit, limit);
      const Pack free = x[j] + move;
      const Pack held = xsimd::clip(free, low[j], high[j]);
      x[j] = held;
      v[j] = xsimd::select(held == free, move, Pack(0.0));
    }
  }

  double first_inertia_ = 0.9;
  double last_inertia_ = 0.4;
  double c1_ = 1.5;
  double c2_ = 1.5;
  double speed_ = 0.2;

  Population particles_;
  Points velocity_;
  Draws draws_;
};

}  // namespace

std::unique_ptr<Algorithm> make_pso() { return std::make_unique<Pso>(); }

}  // namespace skerry
