#include "skerry/algorithms/algorithm.hpp"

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

void Algorithm::start(const Search& search) {
  search.box.sample(search.random, search.population.x);
  search.evaluate(search.population);
}

void Algorithm::take_migrant(const Search& search, ConstRow x, Score f) {
  Population& members = search.population;
  const Index worst = members.worst();
  if (members.f[worst] <= f || std::ranges::find(members.f, f) != members.f.end()) return;
  members.set(worst, x, f);
  on_arrival(search, worst);
}

}  // namespace skerry
