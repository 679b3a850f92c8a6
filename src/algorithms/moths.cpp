#include "algorithms/moths.hpp"
#include "core/exponential.hpp"

namespace skerry {

void Moths::declare(Parameters& parameters) {
  variant_.declare_for_batches(parameters);
  parameters.add("spiral", b_, closed(0.0, 10.0), "how fast the spiral widens (b)");
}

void Moths::prepare(const Search& search) {
  const Index n = search.population.size();
  moths_ = Population(search.dimension(), n);
  draws_ = Draws(search.dimension(), 1);
  order_ = hopefuls_ = places_ = std::vector<Index>(n);
  scores_.resize(n);
}

void Moths::on_arrival(const Search& search, Index slot) {
  moths_.set(slot, search.population.x[slot], search.population.f[slot]);
  ranked_ = false;
}

void Moths::fields(Archive& archive) {
  archive("moths", moths_);
  archive("order", order_);
  archive("ranked", ranked_);
}

// Turns uniform numbers into exp(b u) cos(2 pi u), with u in [-1 - t / T, 1].
void Moths::curl(Row r, double phase) const {
  r.assign([r, phase, b = b_](Index j) {
    const Pack u = 1.0 - (2.0 + phase) * r[j];
    return exp_minus(-b * u) * cos_turns(u);
  });
}

void Moths::kindle(const Search& search) {
  Population& flames = search.population;
  const Index n = flames.size();
  search.evaluate(moths_);

  const Score worst = flames.f[order_.back()];
  Index count = 0;
  for (Index i = 0; i < n; ++i) {
    hopefuls_[count] = i;
    scores_[count] = moths_.f[i];
    count += static_cast<Index>(moths_.f[i] < worst);
  }
  rank(std::span(scores_).first(count), places_);

  // The best hopeful takes the worst flame's slot, the next the next, while they are better.
  Index lit = 0;
  for (; lit < count; ++lit) {
    const Index moth = hopefuls_[places_[lit]];
    const Index slot = order_[n - 1 - lit];
    if (flames.f[slot] <= moths_.f[moth]) break;
    flames.set(slot, moths_.x[moth], moths_.f[moth]);
    places_[lit] = slot;
  }

  // Merges the new flames into the order from its end. An older flame stays ahead of its equal.
  for (Index kept = n - lit; lit > 0;) {
    const Index older = order_[std::max<Index>(kept - 1, 0)];
    const Index newer = places_[lit - 1];
    const auto older_last = static_cast<Index>((kept > 0) & (flames.f[newer] < flames.f[older]));
    order_[kept + lit - 1] = newer + (older - newer) * older_last;
    kept -= older_last;
    lit -= 1 - older_last;
  }
  ranked_ = true;
}

}  // namespace skerry
