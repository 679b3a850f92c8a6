#pragma once

#include <algorithm>

#include "skerry/core/evaluator.hpp"
#include "skerry/core/population.hpp"
#include "skerry/core/random.hpp"

namespace skerry {

// Where an island stands in its run, as of the start of a generation.
struct Schedule {
  Index generation = 0;   // t, from 1; 0 during start
  Index horizon = 1;      // T >= t: the generations that the limits pay for
  double progress = 0.0;  // the share used, in [0, 1], of the limit that will end the run
  // The evaluations that the limits on evaluations and generations allow this island in all.
  // It never depends on the clock, and is kUnlimited when only a time limit is given.
  Index budget = kUnlimited;

  // t / T
  double phase() const { return static_cast<double>(generation) / static_cast<double>(horizon); }
};

// What the latest exchange told every island about the whole population.
struct News {
  Point teacher;        // the best member; published by `shuffle` and `group`
  Score teacher_score;  // failed until then
  Point mean;           // published by `group`
  bool has_mean = false;
  Score first_best;  // the extremes of the whole first population, failures aside; with the mean
  Score first_worst;

  explicit News(Index dimension) : teacher(dimension), mean(dimension) {}
  void fields(Archive& archive);
};

// All that an algorithm sees of the world. It only refers to things, so an algorithm made of others
// can give each part a copy with a population and a schedule of its own.
struct Search {
  Population& population;
  const Box& box;
  Random& random;
  Evaluator& evaluator;
  const Schedule& schedule;
  const News& news;
  Index island = 0;  // of `islands`, for methods that give islands different roles
  Index islands = 1;
  bool precious = false;  // the settings say that an evaluation costs far more than a search's step

  Index dimension() const { return box.dimension(); }

  // Whether no point has worked yet, here or among the migrants, so that there is nothing to go by.
  bool lost() const {
    return evaluator.best_score().failed() && population.f[population.best()].failed();
  }

  // Scores the first `count` members. When the budget runs out the rest fail, and the step should
  // simply finish as it would after any failure. Members that break a rule are moved first.
  void evaluate(Population& members, Index count) const {
    if (evaluator.problem().rules) evaluator.repair(members.x, count);
    evaluator.evaluate(members.x.first(count), members.f);
  }
  void evaluate(Population& members) const { evaluate(members, members.size()); }

  Score evaluate(ConstRow x) const {
    Score f;
    evaluator.evaluate(x, {&f, 1});
    return f;
  }
};

}  // namespace skerry
