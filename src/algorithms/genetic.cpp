#include "algorithms/genetic.hpp"

#include <cmath>

namespace skerry {
namespace {

constexpr Index kEventsAhead = 16;

enum Rate { kCrossover, kMutations, kRates };
enum Event { kGap, kFraction, kThinning, kEventRows };

}  // namespace

void Genetic::declare(Parameters& parameters) {
  variant_.declare_for_batches(parameters);
  parameters.add("mutations", mutations_, closed(0.0, 1e6),
                 "genes that mutate in a typical child (pm D)");
  parameters.add("narrowing", narrowing_, closed(0.0, 100.0),
                 "how quickly mutations shrink as the run goes on");
  parameters.add("block", block_, closed(0, 1e6),
                 "if not 0, crossover swaps whole blocks of this many genes");
}

void Genetic::prepare(const Search& search) {
  const Index n = search.population.size();
  children_ = Population(search.dimension(), n);
  parents_.resize(n + n % 2);
  rates_ = Points(n, kRates);
  picks_ = Points(std::ssize(parents_), 3);
  events_ = Points(kEventsAhead, kEventRows);
  draws_ = Draws(search.dimension(), 1);
}

void Genetic::step(const Search& search) {
  set_rates(search, rates_[kCrossover], rates_[kMutations]);
  select(search);
  cross(search);
  mutate(search);
  search.evaluate(children_);
  succeed(search.population);
}

void Genetic::select(const Search& search) {
  const Scores& f = search.population.f;
  const Row a = picks_[0];
  const Row b = picks_[1];
  search.random.fill_uniform(picks_, 3);
  for (const Row row : {a, b}) {
    row.assign([&](Index j) { return whole_below(std::ssize(f), row[j]); });
  }
  for (Index i = 0; i < a.dimension(); ++i) {
    const auto first = static_cast<Index>(a(i));
    const auto second = static_cast<Index>(b(i));
    parents_[i] = first + (second - first) * static_cast<Index>(f[second] < f[first]);
  }
}

// p + l (p' - p) and p' - l (p' - p), with l in [-1/2, 3/2] for each gene, or 0 to copy them.
void Genetic::cross(const Search& search) {
  const Population& members = search.population;
  draws_.each(search.random, std::ssize(parents_) / 2, [&](Index pair, PointsView r) {
    const Index i = 2 * pair;
    const Index first = parents_[i];
    const Index second = parents_[i + 1];
    // A better member never has the higher rate.
    const double chance = std::min(rates_[kCrossover](first), rates_[kCrossover](second));
    const auto crossed = static_cast<double>(picks_[2](i) < chance);
    const ConstRow p = members.x[first];
    const ConstRow q = members.x[second];
    if (block_ > 0) return swap_blocks(p, q, crossed, r[0], i);
    const auto blend = [&](Index j) { return crossed * (2.0 * r[0][j] - 0.5) * (q[j] - p[j]); };
    search.box.assign_clamped(children_.x[i], [&](Index j) { return p[j] + blend(j); });
    if (i + 1 == members.size()) return;
    search.box.assign_clamped(children_.x[i + 1], [&](Index j) { return q[j] - blend(j); });
  });
}

// Each block changes sides with chance 1/2, so that a network's nodes stay whole.
void Genetic::swap_blocks(ConstRow p, ConstRow q, double crossed, ConstRow r, Index child) {
  for (Index d = 0; d < p.dimension(); ++d) {
    const bool swapped = r(d - d % block_) < 0.5 * crossed;
    children_.x[child](d) = swapped ? q(d) : p(d);
    if (child + 1 < children_.size()) children_.x[child + 1](d) = swapped ? p(d) : q(d);
  }
}

// The gap counts the genes up to the next that mutates, if each does with this chance. The fraction
// of the way to a bound is 1 - r^((1 - (t - 1) / T)^narrowing), negative towards the lower one.
void Genetic::draw_mutations(const Search& search, double chance) {
  const double genes_per_log = 1.0 / std::log1p(-chance);
  const Schedule& schedule = search.schedule;
  const double power =
      std::pow(1.0 - static_cast<double>(schedule.generation - 1) / schedule.horizon, narrowing_);
  const Row gap = events_[kGap];
  const Row fraction = events_[kFraction];
  search.random.fill_uniform(events_, kEventRows);
  gap.assign([&](Index j) { return xsimd::floor(xsimd::log(1.0 - gap[j]) * genes_per_log) + 1.0; });
  fraction.assign([&](Index j) {
    const Pack signed_r = 2.0 * fraction[j] - 1.0;
    const Pack r = xsimd::max(xsimd::abs(signed_r), Pack(0x1p-53));
    return xsimd::copysign(1.0 - xsimd::exp(power * xsimd::log(r)), signed_r);
  });
}

// Rather than toss a coin for every gene, this leaps along the children's genes at the highest
// rate, and lets a child with a lower rate ignore its share of the hits.
void Genetic::mutate(const Search& search) {
  const auto genes = static_cast<double>(search.dimension());
  const ConstRow rates = rates_[kMutations];
  const double highest = std::min(genes, std::ranges::max(rates.coordinates()));
  if (highest < 1e-100) return;
  const ConstRow low = search.box.lower();
  const ConstRow high = search.box.upper();
  const double end = genes * static_cast<double>(children_.size());
  for (double place = -1.0;;) {
    draw_mutations(search, highest / genes);
    for (Index e = 0; e < kEventsAhead; ++e) {
      place += events_[kGap](e);
      if (place >= end) return;
      const auto child = static_cast<Index>(place / genes);
      const Index d = static_cast<Index>(place) - child * search.dimension();
      const auto hit =
          static_cast<double>(events_[kThinning](e) * highest < rates(parents_[child]));
      const double fraction = hit * events_[kFraction](e);
      double& x = children_.x[child](d);
      const std::array<double, 2> room{high(d) - x, x - low(d)};
      x = std::min(std::max(x + fraction * room[fraction < 0.0 ? 1 : 0], low(d)), high(d));
    }
  }
}

void Genetic::succeed(Population& members) {
  const Index elite = members.best();
  if (members.f[elite] < children_.f[children_.best()]) {
    children_.set(children_.worst(), members.x[elite], members.f[elite]);
  }
  std::swap(members, children_);
}

}  // namespace skerry
