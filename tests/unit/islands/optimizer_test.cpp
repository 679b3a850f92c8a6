#include "skerry/islands/optimizer.hpp"

#include <gtest/gtest.h>

#include <set>

#include "skerry/core/errors.hpp"
#include "support/plans.hpp"

namespace skerry::testing {
namespace {

double bowl(const std::vector<double>& x) {
  double sum = 0.0;
  for (std::size_t i = 0; i < x.size(); ++i) sum += (1.0 + i) * (x[i] - 1.5) * (x[i] - 1.5);
  return sum;
}

Optimizer optimizer_for(Index width, Limits limits, Index constraints = 0) {
  Problem problem;
  problem.space = Space::cube(4, -5, 5);
  problem.inequalities = constraints;
  return Optimizer(plan_of(Recipe::of("auto", {}, width), problem, limits));
}

// Keeps `width` points out, and answers a random one of them each time.
template <class Answer>
RunRecord answer_at_random(Optimizer search, Index width, std::uint64_t seed, Answer answer) {
  Random random(seed);
  std::vector<Proposal> out;
  std::set<Index> ids;
  while (!search.finished()) {
    for (Proposal& more : search.ask(width - std::ssize(out))) {
      EXPECT_TRUE(ids.insert(more.id).second);
      EXPECT_TRUE(std::ranges::all_of(more.x, [](double x) { return std::abs(x) <= 5.0; }));
      out.push_back(std::move(more));
    }
    EXPECT_TRUE(std::ssize(out) == width || !search.reason_to_stop().empty());
    std::swap(out[random.below(std::ssize(out))], out.back());
    search.tell(out.back().id, answer(out.back().x));
    out.pop_back();
  }
  EXPECT_EQ(std::ssize(ids), search.result().evaluations);
  return search.result();
}

TEST(Optimizer, ConvergesWhateverTheOrderAndNumberOfAnswers) {
  for (const auto& [expected, width] : {std::pair(1, 1), {8, 8}, {64, 64}, {1, 50}, {30, 2}}) {
    const RunRecord run =
        answer_at_random(optimizer_for(expected, evaluations(4000)), width, 1, bowl);
    EXPECT_EQ(run.evaluations, 4000);
    EXPECT_EQ(run.stopped, "evaluations");
    EXPECT_LT(run.best, 1e-8) << expected << ' ' << width;
    EXPECT_EQ(run.best, bowl(run.x));
    EXPECT_EQ(run.trace.back().evaluations, 4000);
    EXPECT_EQ(run.improvements.back().best, run.best);
  }
}

TEST(Optimizer, KeepsConstraintsBesideFailures) {
  const auto answer = [](const std::vector<double>& x) {
    return std::vector{x[1] < -2.0 ? kNaN : bowl(x), x[0] - 0.5};
  };
  for (std::uint64_t seed = 1; seed <= 5; ++seed) {
    const RunRecord run = answer_at_random(optimizer_for(6, evaluations(2000), 1), 6, seed, answer);
    EXPECT_TRUE(run.feasible());
    EXPECT_GT(run.failed, 0);
    EXPECT_NEAR(run.best, 1.0, 1e-4);
  }
}

TEST(Optimizer, TheSameCallsGiveTheSameBits) {
  const auto run = [](std::uint64_t order) {
    return bits_of(answer_at_random(optimizer_for(8, evaluations(900)), 8, order, bowl));
  };
  EXPECT_TRUE(run(1) == run(1));
  EXPECT_FALSE(run(1) == run(2));
}

TEST(Optimizer, ChargesKnownPointsButNotWithdrawnOnes) {
  Optimizer search = optimizer_for(1, evaluations(10));
  search.tell_known(std::vector(4, 1.5), std::vector{0.0});
  const std::vector<Proposal> out = search.ask(20);
  ASSERT_EQ(out.size(), 9);
  search.withdraw(out.back().id);
  EXPECT_EQ(search.ask(20).size(), 1);

  for (const Proposal& point : search.pending()) search.tell(point.id, bowl(point.x));
  EXPECT_TRUE(search.finished());
  EXPECT_EQ(search.result().x, std::vector(4, 1.5));
}

TEST(Optimizer, RefusesWhatItCannotUse) {
  Optimizer search = optimizer_for(1, evaluations(10));
  const Index id = search.ask()[0].id;
  EXPECT_THROW(search.tell(id, std::vector{1.0, 2.0}), InputError);
  search.tell(id, 1.0);
  EXPECT_THROW(search.tell(id, 1.0), InputError);
  EXPECT_THROW(search.tell_known(std::vector(4, 6.0), std::vector{0.0}), InputError);
  EXPECT_THROW(Optimizer(plan_of(recipe_of("de"), classic("sphere", 2), {})), InputError);
}

}  // namespace
}  // namespace skerry::testing
