// One step of each of the papers' other methods and baselines, worked by hand.
#include <cmath>
#include <numbers>
#include <set>

#include "support/rig.hpp"

namespace skerry::testing {
namespace {

using std::numbers::e;
using Numbers = std::vector<double>;
using Settings = std::map<std::string, std::string>;

// Members placed by hand in [-20, 20]^D, with a note of the first coordinates evaluated since.
struct Placed : Rig {
  Placed(std::string_view method, const Numbers& coordinates, const Settings& settings = {},
         const Function& f = sphere_at(0), Index dimension = 1)
      : Rig(method,
            problem_of(Space::cube(dimension, -20, 20),
                       [this, f](Coordinates x) {
                         tried.push_back(x[0]);
                         return f(x);
                       }),
            std::ssize(coordinates) / dimension, settings) {
    start_at(coordinates);
    for (Index i = 0; i < population.size(); ++i) algorithm->on_arrival(search, i);
  }

  // The first coordinates that a step evaluates if every draw is u.
  Numbers step_with(double u, Index horizon = 10) {
    tried.clear();
    fix_uniform_draws(u);
    step(horizon);
    return tried;
  }

  Numbers tried;
};

void expect_near(const Numbers& values, const Numbers& expected) {
  ASSERT_EQ(values.size(), expected.size());
  for (std::size_t i = 0; i < values.size(); ++i) EXPECT_NEAR(values[i], expected[i], 1e-13) << i;
}

double flat(Coordinates /*x*/) { return 1.0; }

// Draws of 1/4 choose the first three other members as a, b and c.
TEST(De, BatchStepByHand) {
  Placed rig("de", {7, 8, 12, 16});
  EXPECT_EQ(rig.step_with(0.25), (Numbers{8 - 2, 7 - 2, 7 - 4, 7 - 2}));
  EXPECT_EQ(rig.x(2), 3.0);
}

TEST(De, PaperFormUsesEachWinnerAtOnce) {
  Placed rig("de", {7, 8, 12, 16}, {{"form", "paper"}});
  EXPECT_EQ(rig.step_with(0.25), (Numbers{8 - 2, 6 - 2, 6 - 6, 6 + 2}));
}

TEST(De, CrossesOneCoordinateAtLeastAndKeepsATie) {
  Placed rig("de", {1, 1, 2, 2, 4, 4, 8, 8}, {}, flat, 2);
  rig.step_with(0.75);  // above Cr; it chooses the second coordinate, and the last others first
  EXPECT_EQ(rig.x(0, 0), 1.0);
  EXPECT_EQ(rig.x(0, 1), 8 + 0.5 * (4 - 2));
}

TEST(De, DrawsEveryTripleOfOtherMembersAndNoOther) {
  const Numbers others = {0.25, 1, 4, 16};
  std::set<double> possible;
  for (const double a : others) {
    for (const double b : others) {
      for (const double c : others) {
        if (a != b && b != c && a != c) possible.insert(a + (b - c) / 1024);
      }
    }
  }
  std::set<double> seen;
  for (std::uint64_t seed = 0; seed < 300; ++seed) {
    Placed rig("de", {0.25, 1, -7, 4, 16}, {{"weight", "0.0009765625"}});
    rig.random = Random(seed);
    rig.step();
    seen.insert(rig.tried[5 + 2]);
  }
  EXPECT_EQ(seen, possible);
}

TEST(Pso, TwoStepsByHand) {
  Placed rig("pso", {1, 5});
  EXPECT_EQ(rig.step_with(0.5), (Numbers{1, 5 + 0.75 * (1 - 5)}));
  expect_near(rig.step_with(0.5), {1, 2 + 0.8 * -3 + 0.75 * (1 - 2)});
}

TEST(Pso, SpeedIsLimitedToAFifthOfTheBox) {
  EXPECT_EQ(Placed("pso", {1, 19}).step_with(0.5), (Numbers{1, 19 - 8}));
}

TEST(Pso, PaperFormFollowsANewLeaderAtOnce) {
  Placed rig("pso", {6, 2, 8}, {{"form", "paper"}});
  EXPECT_EQ(rig.step_with(0.75), (Numbers{6 + 1.125 * -4, 2 + 1.125 * -0.5, 8 + 1.125 * -6.5625}));
}

TEST(Pso, AMigrantArrivesAtRest) {
  Placed rig("pso", {1, 5});
  rig.step_with(0.5);
  rig.algorithm->take_migrant(rig.search, *Point(Numbers{0.5}), {0.0, 0.25});
  EXPECT_EQ(rig.step_with(0.5)[1], 0.5);
}

// Draws of 3/4 give phi = 1/2.
TEST(Abc, StepByHand) {
  Placed rig("abc", {2, 6}, {}, sphere_at(-3));
  // The weights are then 1/10 and 1/82, so both onlookers take the first source, now at 0.
  EXPECT_EQ(rig.step_with(0.75), (Numbers{2 - 2, 6 + 2, 0 - 3, 0 - 3}));
  EXPECT_EQ(rig.x(0), -3.0);
  EXPECT_EQ(rig.x(1), 6.0);
}

TEST(Abc, AScoutReplacesTheMostTriedSourcePastTheLimit) {
  Placed rig("abc", {0, 6}, {{"limit", "3"}});
  EXPECT_EQ(rig.step_with(0.75).size(), 4);  // three failures at the first source
  EXPECT_EQ(rig.step_with(0.75).size(), 5);
  EXPECT_EQ(rig.x(0), -20 + 0.75 * 40);
}

TEST(Abc, OnlookersWeighNegativeValuesAndShunFailedOnes) {
  const Function f = [](Coordinates x) { return x[0] > 10 ? kNaN : x[0] * x[0] - 100; };
  // Weights 101 and 20: the first source has the wheel up to 0.835.
  EXPECT_EQ(Placed("abc", {0, 9}, {}, f).step_with(0.8125)[2], 0 + 0.625 * -9);
  EXPECT_EQ(Placed("abc", {0, 9}, {}, f).step_with(0.84375)[2], 9 + 0.6875 * 9);
  EXPECT_EQ(Placed("abc", {0, 12}, {}, f).step_with(0.96875)[2], 0 + 0.9375 * -12);
}

TEST(Gsa, TwoPaperStepsByHand) {
  Placed rig("gsa", {0, 4}, {{"form", "paper"}, {"gravity", "2"}, {"decay", "10"}});
  // The better agent has all the mass, and pulls with r G = exp(-t).
  expect_near(rig.step_with(0.5), {0, 4 - 1 / e});
  expect_near(rig.step_with(0.5), {0, 4 - 1 / e - (0.5 / e + 1 / (e * e))});
}

TEST(Gsa, InvariantFormScalesItsPullToTheBox) {
  Placed rig("gsa", {0, 4}, {{"gravity", "2"}, {"decay", "0"}});
  expect_near(rig.step_with(0.5), {0, 4 - 40.0 / 10});
}

TEST(Gsa, AFailedAgentIsPulledButHasNoMass) {
  const Function f = [](Coordinates x) { return x[0] > 10 ? kNaN : x[0] - 50; };
  Placed rig("gsa", {0, 2, 6, 12}, {{"form", "paper"}, {"gravity", "2"}, {"decay", "0"}}, f);
  expect_near(rig.step_with(0.5), {0 + 0.4, 2 - 0.6, 6 - 1, 12 - 1});  // masses 6 : 4 : 0 : 0
}

TEST(Gsa, RedrawsACoordinateThatLeavesTheBox) {
  EXPECT_EQ(Placed("gsa", {0, 4}, {{"form", "paper"}, {"decay", "0"}}).step_with(0.75)[1], 10.0);
}

// With T = 4, the first generation has c1 = 2 / e and an inertia of 0.775.
TEST(Ssa, StepByHand) {
  const double leader = 2 + 2 / e * 40 * 0.25;
  expect_near(Placed("ssa", {2, 6}).step_with(0.75, 4), {leader, (6 + leader) / 2});
}

TEST(Ssa, PaperFollowerSeesItsLeaderBeyondTheBox) {
  const double leader = -15 + 2 / e * (40 * 0.25 - 20);  // a draw of 5/8 gives + and r = 1/4
  Placed rig("ssa", {-15, 18}, {{"form", "paper"}});
  expect_near(rig.step_with(0.625, 4), {-20, (18 + leader) / 2});
}

TEST(Assa, FollowersShrinkTowardsTheFoodOrInThePaperTheOrigin) {
  expect_near(Placed("assa", {2, 6}).step_with(0.5, 4), {2, 2 + 0.775 * (4 - 2)});
  expect_near(Placed("assa", {2, 6}, {{"form", "paper"}}).step_with(0.75, 4), {2, 0.775 * 4});
}

TEST(Assa, StartsFromTheBestThirdOfTheBlochCandidates) {
  Placed rig("assa", {0, 0}, {}, sphere_at(9));
  rig.tried.clear();
  rig.fix_uniform_draws(1.0 / 6);  // A is 30 degrees and P is 60

  rig.algorithm->start(rig.search);

  const double root = std::sqrt(3.0);
  expect_near(rig.tried, {5, 5 * root, 10 * root, 5, 5 * root, 10 * root});
  expect_near({rig.x(0), rig.x(1)}, {5 * root, 5 * root});
}

// With T = 1 one flame burns, and draws of 1/2 give u = -1/2.
double spiral(double moth, double flame) { return flame - std::abs(flame - moth) / std::sqrt(e); }

TEST(Mfo, StepByHand) {
  Placed rig("mfo", {2, 6});
  expect_near(rig.step_with(0.5, 1), {2, spiral(6, 2)});
  expect_near({rig.x(0), rig.x(1)}, {2, spiral(6, 2)});
}

TEST(Mfo, FlamesAreTheBestPointsSoFar) {
  Placed rig("mfo", {9, -3, 7, 19, -11, 2, 5}, {}, [](Coordinates x) { return x[0] * x[0]; });
  for (Index t = 0; t < 30; ++t) {
    rig.step(30);
    Numbers all = rig.tried;
    for (double& x : all) x *= x;
    Numbers flames;
    for (const Score f : rig.population.f) flames.push_back(f.value);
    std::ranges::sort(all);
    std::ranges::sort(flames);
    all.resize(flames.size());
    ASSERT_EQ(flames, all);
  }
}

TEST(Omfo, SendsTheWorstMothTowardsTheBestFlamesOpposite) {
  expect_near(Placed("omfo", {2, 6}).step_with(0.5, 1), {2, 2 + 0.5 * (spiral(6, 2) + 2 - 4)});
}

TEST(Omfo, PaperFormOverwritesEveryMothAndMirrorsIt) {
  Placed rig("omfo", {-18, 19}, {{"form", "paper"}}, sphere_at(-18));
  const double opposite = spiral(19, -18) - 18 - 0.5 * -18;
  expect_near(rig.step_with(0.5, 1), {-40 - opposite, -40 - opposite});
}

TEST(Ga, StepByHand) {
  // Draws of 3/4 make the second member every parent, and r = 1/2 towards the upper bound.
  Placed rig("ga", {2, 6});
  expect_near(rig.step_with(0.75, 2), {13, 13});
  EXPECT_EQ(rig.x(1), 2.0);  // the elite
  const double narrowed = 2 + 18 * (1 - std::pow(0.5, 1.0 / 32));
  expect_near(rig.step_with(0.75, 2), {narrowed, narrowed});
}

TEST(Ga, CrossesFourPairsInFiveByABlend) {
  Numbers members(4000, 0.0);
  std::fill_n(members.begin(), 2000, 4.0);
  Placed rig("ga", members, {{"mutations", "0"}}, flat);
  rig.step();

  Numbers blended;
  for (Index i = 0; i < 4000; i += 2) {
    EXPECT_NEAR(std::remainder(rig.x(i) + rig.x(i + 1), 4.0), 0.0, 1e-14);
    if (rig.x(i) != 0.0 && rig.x(i) != 4.0) blended.push_back(rig.x(i));
  }
  EXPECT_NEAR(blended.size(), 2000 * 0.5 * 0.8, 70);  // half the pairs are of like parents
  EXPECT_NEAR(std::ranges::min(blended), -2.0, 0.05);
  EXPECT_NEAR(std::ranges::max(blended), 6.0, 0.05);
}

TEST(Ga, CrossoverByBlocksSwapsThemWhole) {
  Numbers members(4000, 0.0);
  std::fill_n(members.begin(), 2000, 4.0);
  Placed rig("ga", members, {{"mutations", "0"}, {"block", "3"}}, flat, 4);
  rig.step();
  Index mixed = 0;
  for (Index i = 0; i < 1000; ++i) {
    EXPECT_TRUE(rig.x(i, 0) == 0.0 || rig.x(i, 0) == 4.0);
    EXPECT_EQ(rig.x(i, 0), rig.x(i, 2));
    mixed += rig.x(i, 2) != rig.x(i, 3) ? 1 : 0;
  }
  EXPECT_NEAR(mixed, 1000 * 0.5 * 0.8 * 0.5, 50);
}

TEST(Ga, MutatesEveryGeneWithTheSameChance) {
  Placed rig("ga", Numbers(std::size_t{5} * 3001, 0.0), {}, flat, 5);
  rig.step();
  for (Index d = 0; d < 5; ++d) {
    Index mutated = 0;
    for (Index i = 0; i < 3001; ++i) mutated += rig.x(i, d) != 0.0 ? 1 : 0;
    EXPECT_NEAR(mutated, 600, 70);
  }
}

TEST(Iaga, TheBestMembersChildMutatesLeast) {
  // Above the best, the mean is 3, the good average 1 and the poor 9, so crowd = 3/4 * 8/9 and the
  // best has pm = 1/2 (1/2 + 2/3) = 0.583. The failed member counts for nothing.
  const Function f = [](Coordinates x) { return x[0] < 0 ? kNaN : x[0] - 1000; };
  expect_near(Placed("iaga", {1, 2, 0, 9, -1}, {}, f).step_with(0.5625), Numbers(5, 0.875 * 20));
  expect_near(Placed("iaga", {1, 2, 0, 9, -1}, {}, f).step_with(0.59375), Numbers(5, 0.0));
}

}  // namespace
}  // namespace skerry::testing
