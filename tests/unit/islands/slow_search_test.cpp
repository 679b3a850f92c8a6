// What `auto` does with few evaluations, wide rounds, and awkward spaces.
#include <gtest/gtest.h>

#include <set>

#include "skerry/islands/optimizer.hpp"
#include "support/generated_problems.hpp"
#include "support/plans.hpp"

namespace skerry::testing {
namespace {

RunPlan plan_in_rounds(const Problem& problem, Index width, Index budget, std::uint64_t seed = 1) {
  RunPlan plan = plan_of(Recipe::of("auto", {}, width), problem, evaluations(budget), seed);
  plan.parallel = width;
  return plan;
}

RunRecord in_rounds(const Problem& problem, Index width, Index budget, std::uint64_t seed = 1) {
  return run_alone(plan_in_rounds(problem, width, budget, seed));
}

// Keeps `width` points out, and answers a random one of them each time.
RunRecord in_any_order(const Problem& problem, Index width, Index budget) {
  const auto objective = problem.open();
  Optimizer search(plan_in_rounds(problem, width, budget));
  Random random(7);
  for (std::vector<Proposal> out; !search.finished(); out.pop_back()) {
    std::ranges::move(search.ask(width - std::ssize(out)), std::back_inserter(out));
    std::swap(out.at(random.below(std::ssize(out))), out.back());
    Vector outputs(1 + problem.constraints());
    objective->evaluate(
        {*Point(out.back().x), outputs.data(), std::ssize(outputs), &out.back().id});
    search.tell(out.back().id, outputs);
  }
  return search.result();
}

Variable words(Index count) {
  Variable variable;
  for (Index k = 0; k < count; ++k) {
    variable.choices.push_back(static_cast<double>(k));
    variable.labels.push_back(std::to_string(k) + "th");
  }
  return variable;
}

// Runs a problem, and counts the points that it saw more than once.
struct Watched {
  Watched(Space space, const Function& f)
      : problem(problem_of(std::move(space), [this, f](Coordinates x) {
          repeats += seen.emplace(x.begin(), x.end()).second ? 0 : 1;
          return f(x);
        })) {}

  std::set<Vector> seen;
  Index repeats = 0;
  Problem problem;
};

TEST(SlowSearch, FillsEveryRoundAndSolvesAnIllConditionedBowlInFew) {
  for (const auto& [width, rounds] : {std::pair(1, 500), {16, 50}, {64, 30}}) {
    const RunRecord run = in_rounds(generated_problem(1, 10, 1), width, Index{width} * rounds);
    EXPECT_EQ(run.rounds, rounds);
    EXPECT_LT(run.best, 1e-8) << width;
  }
}

TEST(SlowSearch, DoesAsWellWithAnswersInAnyOrder) {
  EXPECT_LT(in_any_order(generated_problem(1, 10, 1), 16, 900).best, 1e-8);
  const auto [name, beam, target] = welded_beam();
  const RunRecord run = in_any_order(beam, 16, 400);
  EXPECT_TRUE(run.feasible());
  EXPECT_LT(run.best, 1.01 * target);
}

TEST(SlowSearch, MeetsConstraintsInFortyRoundsOfSixteen) {
  for (const auto& [name, problem, target] :
       {tension_spring(), welded_beam(), pressure_vessel(), heat_exchanger()}) {
    const RunRecord run = in_rounds(problem, 16, 640);
    EXPECT_TRUE(run.feasible()) << name;
    EXPECT_LT(run.best, 1.01 * target) << name;
  }
}

TEST(SlowSearch, LearnsWhereEvaluationsFail) {
  const Function f = [](Coordinates x) { return x[0] + x[1] < 8.0 ? kNaN : sphere_at(3)(x); };
  const RunRecord run = in_rounds(problem_of(Space::cube(5, -10, 10), f), 8, 400);
  EXPECT_LT(run.best, 2.1);  // 2 at (4, 4, 3, 3, 3)
  EXPECT_LT(run.failed, 240);
}

TEST(SlowSearch, ResumesBitForBit) {
  Problem noisy = classic("quartic", 4);
  noisy.noisy = true;
  Problem huge = problem_of(Space::cube(3, -1e30, 1e30), sphere_at(300));
  huge.starts = Points(3, 1);
  for (const Problem& problem : {pressure_vessel().problem, classic("rastrigin", 3), noisy, huge}) {
    const RunPlan plan = plan_in_rounds(problem, 12, 1500);
    EXPECT_TRUE(bits_of(resumed_after_every_epoch(plan)) == bits_of(run_alone(plan)));
  }
}

TEST(SlowSearch, KnownPointsTakeThePlaceOfItsOpeningSample) {
  const Function f = [](Coordinates x) { return valley(x); };
  Optimizer search(plan_in_rounds(problem_of(Space::cube(4, -10, 10), f), 1, 70));
  Random random(1);
  for (Index i = 0; i < 60; ++i) {
    Vector x(4);
    for (double& value : x) value = 20.0 * random.uniform() - 10.0;
    search.tell_known(x, Vector{f(x)});
  }
  while (!search.finished()) {
    const Proposal point = search.ask().at(0);
    search.tell(point.id, f(point.x));
  }
  EXPECT_LT(search.result().best, 1e-3);
}

TEST(FiniteSpace, IsTriedOncePointByPointAndThenExhausted) {
  Variable powers = whole(1, 4);
  powers.log_scaled = true;
  const Space space({whole(0, 4), powers, words(4), between(2, 2)});
  const Function needle = [](Coordinates x) {
    return x[0] == 4 && x[1] == 4 && x[2] == 0 ? 0.0 : 1 + sphere_at(1)(x);
  };
  for (const Index width : {1, 7, 100}) {
    for (const Index budget : {80, 500, 1'000'000}) {
      for (const auto run :
           {+[](const Problem&p, Index w, Index b) { return in_rounds(p, w, b); }, in_any_order}) {
        Watched watched(space, needle);
        const RunRecord record = run(watched.problem, width, budget);
        EXPECT_EQ(record.stopped, "exhausted") << width << ' ' << budget;
        EXPECT_EQ(record.evaluations, 80);
        EXPECT_EQ(watched.seen.size(), 80);
        EXPECT_EQ(record.best, 0.0);
      }
    }
  }
}

TEST(PreciousEvaluations, AreNeverRepeated) {
  // The optimum is in a corner, where every tactic's steps are cut short.
  const Space space({between(0, 1), whole(0, 3), between(0, 1)});
  for (const Index budget : {300, 20'000}) {
    Watched watched(space, sphere_at(-1));
    watched.problem.kind = Problem::Kind::kProgram;
    EXPECT_EQ(in_rounds(watched.problem, 4, budget).evaluations, budget);
    EXPECT_EQ(watched.repeats, 0) << budget;
  }
}

TEST(Words, AreSearchedInAnyOrder) {
  std::vector variables(5, words(8));
  variables.push_back(between(0, 1));
  for (std::uint64_t seed = 1; seed <= 3; ++seed) {
    const Function f = [seed](Coordinates x) {
      double sum = square(x[5] - 0.3);
      for (Index k = 0; k < 5; ++k) {
        sum += static_cast<double>((3 * static_cast<Index>(x[k]) + k + seed) % 8);
      }
      return sum;
    };
    const Problem problem = problem_of(Space(variables), f);
    EXPECT_LT(in_rounds(problem, 1, 400, seed).best, 1e-4);
    EXPECT_LT(solve("auto", problem, evaluations(5000), seed).best, 1e-4);
  }
}

TEST(HugeBox, IsSearchedAtTheScaleOfTheStartingPoint) {
  for (const double bound : {1e6, 1e30, 1e150}) {
    for (const double centre : {3.0, -4e4}) {
      Problem problem = problem_of(Space::cube(4, -bound, bound),
                                   [centre](Coordinates x) { return valley(x, centre); });
      problem.starts = Points(4, 0);
      problem.starts.push_back(Vector(4, 0.5));
      for (const Index budget : {600, 5000}) {
        EXPECT_LT(solve("auto", problem, evaluations(budget)).best, 1e-6)
            << bound << ' ' << centre << ' ' << budget;
      }
    }
  }
}

TEST(Noise, IsAveragedOutOfTheReportedValue) {
  double squares = 0.0;
  Index count = 0;
  for (const auto& [width, budget] : {std::pair(1, 300), {16, 640}, {1, 20'000}}) {
    for (std::uint64_t seed = 1; seed <= 4; ++seed, ++count) {
      Random noise(seed, 99);
      Problem problem = problem_of(Space::cube(4, -5, 5), [&noise](Coordinates x) {
        return 10 + sphere_at(1)(x) + noise.normal();
      });
      problem.noisy = true;
      const RunRecord run = in_rounds(problem, width, budget, seed);
      const double truth = 10 + sphere_at(1)(run.x);
      EXPECT_EQ(run.evaluations, budget);
      EXPECT_LT(truth, 10.5) << budget;
      EXPECT_LT(run.standard_error, 0.45);
      squares += square((run.best - truth) / run.standard_error);
    }
  }
  EXPECT_LT(squares / static_cast<double>(count), 2.5);  // about 1 if the errors are honest
}

// As a journal that another release wrote: its points are not those that this search asks for.
class ForeignJournal final : public Executor {
 public:
  explicit ForeignJournal(Objective& objective) : objective_(objective) {}

  Index evaluate(const Batch& batch, double /*deadline*/) override {
    objective_.evaluate(batch);
    numbers.insert(numbers.end(), batch.numbers, batch.numbers + batch.size());
    return batch.size();
  }
  std::span<const PastEvaluation> past() override { return rows; }

  std::vector<PastEvaluation> rows;
  std::vector<Index> numbers;

 private:
  Objective& objective_;
};

TEST(AnotherReleasesJournal, CountsTowardsTheBudgetAndIsNotPaidForAgain) {
  const RunPlan plan = plan_in_rounds(problem_of(Space::cube(2, -5, 5), sphere_at(1)), 4, 12);
  const auto objective = plan.problem->open();
  ForeignJournal journal(*objective);
  for (const Index number : {0, 1, 2, 3, 4, 6, 7}) {
    const Vector x{1.0, 0.25 * static_cast<double>(number)};
    journal.rows.push_back({number, x, {sphere_at(1)(x)}});
  }
  const News news(2);
  Island island(plan, 0, 12, journal, news);
  island.start();
  while (!island.finished()) island.step();

  EXPECT_EQ(journal.numbers, (std::vector<Index>{5, 8, 9, 10, 11}));
  EXPECT_EQ(island.evaluator().best_score().value, 0.0);
}

}  // namespace
}  // namespace skerry::testing
