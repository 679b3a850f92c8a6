#pragma once

#include "algorithms/swarm.hpp"

namespace skerry {

// What SSA and ASSA have in common: the front half of a chain scatters round the food, which is the
// best point so far, and the back half follows. Every move is kept.
class Salps : public Swarm {
 public:
  void declare(Parameters& parameters) override { variant_.declare_for_batches(parameters); }
  void prepare(const Search& search) override;
  void on_arrival(const Search& search, Index slot) override;
  void fields(Archive& archive) override;

 protected:
  // Makes the best of the evaluated candidates the chain, best first.
  static void line_up(const Search& search, const Population& candidates);

  ConstRow food() const { return *food_; }

  // One generation. A follower goes to follow(j, midpoint between it and the salp ahead).
  template <class Follow>
  void swim(const Search& search, Follow follow) {
    Population& chain = search.population;
    lead(search);
    const Row ahead = *ahead_;
    for (Index i = chain.size() / 2; i < chain.size(); ++i) {
      const Row x = chain.x[i];
      search.box.assign_clamped(
          x, [&](Index j) { return ahead[j] = follow(j, 0.5 * (x[j] + ahead[j])); });
    }
    search.evaluate(chain);
    on_arrival(search, chain.best());
  }

 private:
  void lead(const Search& search);

  Point food_;
  Score food_score_;

  Point ahead_;  // where the salp last moved would be without the box
  Draws draws_;
};

}  // namespace skerry
