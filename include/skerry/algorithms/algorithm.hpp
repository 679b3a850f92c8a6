#pragma once

#include "skerry/algorithms/search.hpp"
#include "skerry/core/archive.hpp"
#include "skerry/core/parameters.hpp"

namespace skerry {

// What an algorithm, with its parameters set, asks of the islands that run it.
struct Traits {
  Index population = 40;  // unless the user gives one
  Index least_population = 2;
  Index interval = 10;  // generations between exchanges, unless the user gives one
  // Whether members may be dealt out afresh (`shuffle`, `group`), or drawn afresh while every point
  // has failed: the population keeps its size, and is the algorithm's state rather than a sample
  // from it.
  bool dealable = true;
  // For refusing sizes beyond memory: points held for each member, and other bytes held.
  double points_per_member = 4.0;
  double other_bytes = 0.0;
};

// The answer to a noisy problem: a point, and the mean of evaluations that had no part in its
// choice.
struct NoisyBest {
  std::vector<double> x;         // in the box; empty if there is no estimate
  Score merit;                   // the score for which it was chosen
  std::vector<double> outputs;   // in the user's sense
  double standard_error = kNaN;  // of the objective

  void fields(Archive& archive);
};

// One island's method. Calls come in the order declare, traits and cost, prepare, then either start
// or a loading `fields`, then steps and migrants. A step does no printing, I/O, MPI or allocation.
class Algorithm {
 public:
  virtual ~Algorithm() = default;

  virtual void declare(Parameters& /*parameters*/) {}
  virtual Traits traits(Index /*dimension*/) const { return {}; }

  // The members that an island holds for a population of n.
  virtual Index members(Index n) const { return n; }

  // The evaluations in a generation of n members, or in the first if that varies. Islands share the
  // budget in proportion to it.
  virtual Index cost(Index n) const { return n; }

  // Sizes the state and scratch; search.population has its first size. It must not draw or
  // evaluate.
  virtual void prepare(const Search& /*search*/) {}

  // Fills and evaluates the population: by default, uniformly in the box.
  virtual void start(const Search& search);

  // One generation. It must evaluate at least one point, and keep every point in the box.
  // Emigrants are the best of search.population, which must hold points with their true scores.
  virtual void step(const Search& search) = 0;

  // Takes in a point from another island, or a user's starting point. By default it replaces the
  // worst member if it is better, unless a member has its very score and so is likely its twin.
  virtual void take_migrant(const Search& search, ConstRow x, Score f);

  // The member in this slot was replaced from outside: forget what belonged to the old one.
  virtual void on_arrival(const Search& /*search*/, Index /*slot*/) {}

  // Whether it has tried every point that there is.
  virtual bool exhausted() const { return false; }
  virtual NoisyBest estimate() const { return {}; }

  // The state that outlives a step, beyond the population and the random stream.
  virtual void fields(Archive& /*archive*/) {}
};

}  // namespace skerry
