#include "algorithms/salps.hpp"

#include <cmath>

namespace skerry {

void Salps::prepare(const Search& search) {
  food_ = ahead_ = Point(search.dimension());
  draws_ = Draws(search.dimension(), 1);
}

// While every point has failed the food follows the chain, which so keeps moving.
void Salps::on_arrival(const Search& search, Index slot) {
  if (food_score_ <= search.population.f[slot] && !food_score_.failed()) return;
  (*food_).copy(search.population.x[slot]);
  food_score_ = search.population.f[slot];
}

void Salps::fields(Archive& archive) {
  archive("food", food_);
  archive("food_score", food_score_);
}

void Salps::line_up(const Search& search, const Population& candidates) {
  std::vector<Index> order(candidates.size());
  rank(candidates.f, order);
  for (Index i = 0; i < search.population.size(); ++i) {
    search.population.set(i, candidates.x[order[i]], candidates.f[order[i]]);
  }
}

void Salps::lead(const Search& search) {
  const double c1 = 2.0 * std::exp(-std::pow(4.0 * search.schedule.phase(), 2));
  const ConstRow f = food();
  const ConstRow low = search.box.lower();
  const ConstRow width = search.box.width();
  const Row ahead = *ahead_;
  const bool paper = variant_.paper();
  draws_.each(search.random, search.population.size() / 2, [&](Index i, PointsView u) {
    search.box.assign_clamped(search.population.x[i], [&](Index j) {
      const Pack centred = u[0][j] - 0.5;
      if (!paper) return ahead[j] = f[j] + c1 * width[j] * centred;
      // One draw gives both the coin and r.
      const Pack reach = c1 * (width[j] * 2.0 * xsimd::abs(centred) + low[j]);
      return ahead[j] = f[j] + xsimd::select(centred < Pack(0.0), -reach, reach);
    });
  });
}

}  // namespace skerry
