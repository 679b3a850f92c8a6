#include "support/rig.hpp"

namespace skerry::testing {
namespace {

Problem parabola(double centre) { return problem_of(Space::cube(1, -20, 20), sphere_at(centre)); }

// Draws of 1/4 give r = 1/4 and TF = 1; draws of 3/4 give r = 3/4 and TF = 2.

TEST(Tlbo, InvariantStepByHand) {
  Rig rig("tlbo", parabola(0), 2);
  rig.start_at({2, 6});
  rig.fix_uniform_draws(0.25);

  rig.step();

  // Teacher: B - M = -2, giving 1.5 and 5.5. Learner: both move by (1.5 - 5.5) / 4.
  EXPECT_EQ(rig.x(0), 0.5);
  EXPECT_EQ(rig.x(1), 4.5);
  EXPECT_EQ(rig.evaluator.evaluations(), 6);
}

TEST(Tlbo, PaperStepByHand) {
  Rig rig("tlbo", parabola(0), 2, {{"form", "paper"}});
  rig.start_at({4, 8});
  rig.fix_uniform_draws(0.75);

  rig.step();

  // Teacher: 0.75 (4 - 2 * 6) = -6, giving -2 and 2. Learner, one at a time and tied at first:
  // -2 + 0.75 * 4 = 1, then 2 + 0.75 (1 - 2).
  EXPECT_EQ(rig.x(0), 1.0);
  EXPECT_EQ(rig.x(1), 1.25);
}

TEST(Coach, LeapsTheWorstPastThePublishedTeacher) {
  Rig rig("etlbo", parabola(0), 2, {}, 1);
  rig.start_at({3, 9});
  (*rig.news.teacher)(0) = 1;
  rig.news.teacher_score = {0, 1};
  rig.fix_uniform_draws(0.75);

  rig.step();

  // 9 + 1.5 (1 - 9) = -3, which ties with 3 and as the later is worst: -3 + 1.5 (1 + 3) = 3 fails.
  EXPECT_EQ(rig.x(0), 3.0);
  EXPECT_EQ(rig.x(1), -3.0);
  EXPECT_EQ(rig.evaluator.evaluations(), 4);
}

TEST(Coach, PaperStepByHand) {
  Rig rig("etlbo", parabola(0), 2, {{"form", "paper"}}, 1);
  rig.start_at({2, 10});
  rig.fix_uniform_draws(0.75);

  rig.step();

  // 10 + 0.75 (2 - 20) = -3.5, then -3.5 + 0.75 (2 + 7) = 3.25.
  EXPECT_EQ(rig.x(1), 3.25);
}

TEST(CgTlbo, StartFollowsTheCubicMap) {
  Rig rig("cg-tlbo", parabola(0), 3);
  rig.fix_uniform_draws(0.625);  // c = 1/4

  rig.algorithm->start(rig.search);

  EXPECT_EQ(rig.x(0), 20 * 0.25);
  EXPECT_EQ(rig.x(1), 20 * -0.6875);
  EXPECT_DOUBLE_EQ(rig.x(2), 20 * 0.7626953125);
}

TEST(CgTlbo, PaperStepByHand) {
  Rig rig("cg-tlbo", parabola(0), 2, {{"form", "paper"}});
  rig.start_at({0, 8});
  (*rig.news.mean)(0) = 4;
  rig.news.has_mean = true;
  rig.news.first_best = {0, 0};
  rig.news.first_worst = {0, 64};
  rig.fix_uniform_draws(0.25);

  rig.step();

  // The second member has z = 1, is taught towards B - M = -4, then learns a quarter of the way to
  // 0.
  const double v = 1 / (1 + std::exp(-1.0));
  EXPECT_EQ(rig.x(0), 0.0);
  EXPECT_NEAR(rig.x(1), 0.75 * (8 * v - 4 * (1 - v)), 1e-14);
  EXPECT_EQ(rig.evaluator.evaluations(), 5);
}

}  // namespace
}  // namespace skerry::testing
