#pragma once

#include <cmath>
#include <vector>

#include "algorithms/swarm.hpp"

namespace skerry {

// What MFO and OMFO have in common. The island's members are the flames, the best points so far.
// Moths spiral round them, and every move is kept.
class Moths : public Swarm {
 public:
  void declare(Parameters& parameters) override;
  void prepare(const Search& search) override;
  void on_arrival(const Search& search, Index slot) override;
  void fields(Archive& archive) override;

 protected:
  // Moth i circles the i-th best flame, or the last of those still burning.
  // Calls land(moth, formula), where formula(j) is pack j of its new place, perhaps outside the
  // box.
  template <class Land>
  void spiral(const Search& search, Land land) {
    const PointsView flames = search.population.x;
    if (!ranked_) rank(search.population.f, order_);
    const double phase = search.schedule.phase();
    const Index burning = std::lround(flames.size() - phase * (flames.size() - 1));
    const auto fly = [&](Index i, PointsView curls) {
      const ConstRow flame = flames[order_[std::min(i, burning - 1)]];
      const Row x = moths_.x[i];
      land(x, [&](Index j) { return xsimd::abs(flame[j] - x[j]) * curls[0][j] + flame[j]; });
    };
    draws_.each(search.random, flames.size(), fly, [&](Row r) { curl(r, phase); });
  }

  // After `spiral`.
  ConstRow best_flame(const Search& search) const { return search.population.x[order_[0]]; }

  // Evaluates the moths, and keeps the best of moths and flames as flames.
  void kindle(const Search& search);

  Population moths_;
  Draws draws_;

 private:
  void curl(Row r, double phase) const;

  double b_ = 1.0;

  std::vector<Index> order_;  // of the flames, best first
  bool ranked_ = false;

  std::vector<Index> hopefuls_;  // the moths that beat the worst flame
  Scores scores_;                // theirs
  std::vector<Index> places_;    // their order
};

}  // namespace skerry
