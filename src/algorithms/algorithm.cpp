#include "skerry/algorithms/algorithm.hpp"

#include "core/known_points.hpp"
#include "core/rules.hpp"

namespace skerry {

void News::fields(Archive& archive) {
  archive("teacher", teacher);
  archive("teacher_score", teacher_score);
  archive("mean", mean);
  archive("has_mean", has_mean);
  archive("first_best", first_best);
  archive("first_worst", first_worst);
}

void NoisyBest::fields(Archive& archive) {
  archive("x", x);
  archive("merit", merit);
  archive("outputs", outputs);
  archive("standard_error", standard_error);
}

// Known points take the places of as many uniform ones.
void Algorithm::start(const Search& search) {
  const Problem& problem = search.evaluator.problem();
  Population& members = search.population;
  // The known points may be this very seed's sample.
  if (problem.known) search.random = Random(search.random.word(), problem.known->size());
  search.box.sample(search.random, members.x);
  Index fresh = members.size();
  if (problem.known) {
    const std::vector<Index>& best = problem.known->best();
    for (Index k = search.island; k < std::ssize(best) && fresh > 0; k += search.islands) {
      if (problem.known->score(best[k]).failed()) break;
      problem.space.encode(problem.known->point(best[k]), members.x[--fresh]);
      members.f[fresh] = problem.known->score(best[k]);
    }
  }
  for (Index i = 0; i < fresh && problem.rules; ++i) problem.rules->spread(members.x[i]);
  search.evaluate(members, fresh);
}

void Algorithm::take_migrant(const Search& search, ConstRow x, Score f) {
  Population& members = search.population;
  const Index worst = members.worst();
  if (members.f[worst] <= f || std::ranges::find(members.f, f) != members.f.end()) return;
  members.set(worst, x, f);
  on_arrival(search, worst);
}

}  // namespace skerry
