#include "algorithms/teaching.hpp"

namespace skerry {
namespace {

Index worse(const Scores& f, Index a, Index b) {
  return a + ((b - a) & -static_cast<Index>(ranks_before(f, a, b)));
}

}  // namespace

void WorstMember::reset(const Scores& f) {
  const Index n = std::ssize(f);
  for (Index i = 0; i < n; ++i) winners_[n + i] = i;
  for (Index k = n - 1; k > 0; --k) winners_[k] = worse(f, winners_[2 * k], winners_[2 * k + 1]);
}

void WorstMember::update(const Scores& f, Index changed) {
  Index winner = changed;
  for (Index k = std::ssize(f) + changed; k > 1; k >>= 1) {
    winners_[k >> 1] = winner = worse(f, winner, winners_[k ^ 1]);
  }
}

void Teaching::prepare(const Search& search) {
  trials_ = Population(search.dimension(), search.population.size());
  pulls_ = Points(search.dimension(), 2);
  order_.resize(search.population.size());
  worst_ = WorstMember(search.population.size());
}

ConstRow Teaching::best_known(const Search& search, Index island_best) {
  if (search.news.teacher_score < search.population.f[island_best]) return *search.news.teacher;
  return search.population.x[island_best];
}

void Teaching::set_pulls(ConstRow b, ConstRow m) {
  const Row once = pulls_[0];
  once.assign([&](Index j) { return b[j] - m[j]; });
  const bool paper = variant_.paper();
  pulls_[1].assign([&](Index j) { return paper ? b[j] - 2.0 * m[j] : 2.0 * once[j]; });
}

void Teaching::learner_phase(const Search& search) {
  const Population& members = search.population;
  const Index n = members.size();
  greedy_phase(search, trials_, variant_.batch_size(n), [&](Index i, Row r) {
    const Index k = search.random.below_except(n, i);
    const ConstRow x = members.x[i];
    const ConstRow partner = members.x[k];
    const double away = 2.0 * static_cast<double>(members.f[i] < members.f[k]) - 1.0;
    if (variant_.paper()) r.assign([r1 = Pack(r(0))](Index) { return r1; });
    search.box.assign_clamped(r, [&](Index j) { return x[j] + r[j] * away * (x[j] - partner[j]); });
  });
}

}  // namespace skerry
