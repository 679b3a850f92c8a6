#include <cmath>

#include "support/programs.hpp"

namespace skerry::testing {
namespace {

class WorkerTest : public InFolder {
 protected:
  static constexpr int kPoints = 30;

  // Runs `body` for each point x. Every start adds a byte to the file "starts".
  static std::string loop(const std::string& body) {
    return script("echo >>starts; while read x; do " + body + "; done");
  }

  // Expects the answer x at each point but `failing`, in two batches, and returns that one's
  // outcome.
  static Outcome expect_echo(const std::string& command, int failing = 0,
                             const ProgramOptions& limits = {}) {
    const auto worker = worker_opener(command, limits)();
    Answers answers;
    for (int round = 0; round < 2; ++round) {
      answers = ask(*worker, counting(kPoints));
      for (int x = 1; x <= kPoints; ++x) {
        if (x == failing) {
          EXPECT_TRUE(std::isnan(answers.outputs[x - 1]));
        } else {
          EXPECT_EQ(answers.outputs[x - 1], x) << answers.outcomes[x - 1].message;
        }
      }
    }
    return answers.outcomes[std::max(0, failing - 1)];
  }

  static std::size_t starts() { return read("starts").size(); }
};

TEST_F(WorkerTest, StartsOnceAndSeesEachPointOnce) {
  expect_echo(loop("printf . >>calls; echo $x"));
  EXPECT_EQ(starts(), 1);
  EXPECT_EQ(read("calls").size(), 2 * kPoints);
}

TEST_F(WorkerTest, EndsByItselfWhenItsInputCloses) {
  expect_echo(script("cat; echo done >farewell"));
  EXPECT_EQ(read("farewell"), "done\n");
}

TEST_F(WorkerTest, BatchLargerThanThePipesDoesNotDeadlock) {
  const auto worker = worker_opener("cat", {})();
  const auto rows = counting(50000);
  const Answers answers = ask(*worker, rows);
  for (std::size_t i = 0; i < rows.size(); ++i) ASSERT_EQ(answers.outputs[i], rows[i][0]);
}

TEST_F(WorkerTest, TextAroundTheAnswersIsSkipped) {
  expect_echo(loop(R"(echo 3 iterations; echo warning >&2; printf '%s\r\n\n' $x; echo done)"));
  EXPECT_EQ(starts(), 1);
}

TEST_F(WorkerTest, TextInPlaceOfAnAnswerFailsThatPointAlone) {
  const Outcome outcome = expect_echo(loop("[ $x = 17 ] && echo diverged || echo $x"), 17);
  EXPECT_CONTAINS(outcome.message, "\"diverged\"");
}

TEST_F(WorkerTest, SkippedPointFailsAloneWithNoTimeOut) {
  EXPECT_CONTAINS(expect_echo(loop("[ $x = 17 ] || echo $x"), 17).message, "no answer");
}

TEST_F(WorkerTest, StrayNumberShiftsNoAnswer) {
  for (const int x : {1, 17, kPoints}) {
    const std::string body = fmt::format("[ $x = {} ] && echo 99 && sleep 0.02; echo $x", x);
    EXPECT_CONTAINS(expect_echo(loop(body), x).message, "more than one line");
  }
}

TEST_F(WorkerTest, NumberBeforeALongComputationIsNoAnswer) {
  const auto worker = worker_opener(loop("echo 99; sleep 1.3; echo $x"), {})();
  EXPECT_CONTAINS(ask(*worker, counting(1)).outcomes[0].message, "more than one line");
}

TEST_F(WorkerTest, BannerIsNoAnswer) { expect_echo(script("echo 2027; exec cat")); }

TEST_F(WorkerTest, SlowHelperIsNotMistakenForSilence) {
  expect_echo(script("cat | while read x; do [ $x = 17 ] && sleep 0.05; echo $x; done"));
}

TEST_F(WorkerTest, UnflushedOutputArrivesWithoutRestarts) {
  expect_echo(script("echo >>starts; exec sed s/a/b/"));
  EXPECT_EQ(starts(), 1);
}

TEST_F(WorkerTest, AnswersHeldUntilTheEndOfInputArrive) {
  expect_echo(script("echo >>starts; sed s/a/b/ | cat"));
  EXPECT_EQ(starts(), 3);  // the first point, the rest of its batch, and the second batch
}

TEST_F(WorkerTest, DeadWorkerRestarts) {
  const std::string body = "[ $x = 17 ] && { printf 1; echo no licence >&2; exit 5; }; echo $x";
  const Outcome outcome = expect_echo(loop(body), 17, {kInfinity, 2});
  EXPECT_EQ(outcome.attempts, 3);
  EXPECT_EQ(outcome.exit_code, 5);
  EXPECT_CONTAINS(outcome.message, "no licence");
}

TEST_F(WorkerTest, WorkerThatAnswersOnceAndExitsLosesNoPoint) {
  EXPECT_EQ(expect_echo(script("read x; echo $x")).attempts, 1);
}

TEST_F(WorkerTest, HangingPointTimesOutAlone) {
  const Outcome outcome = expect_echo(loop("[ $x = 17 ] && sleep 600; echo $x"), 17, {0.4, 0});
  EXPECT_EQ(outcome.status, Outcome::Status::kTimedOut);
}

TEST_F(WorkerTest, EndlessChatterStillTimesOut) {
  const Answers answers = ask(*worker_opener("yes working", {0.05, 0})(), counting(1));
  EXPECT_EQ(answers.outcomes[0].status, Outcome::Status::kTimedOut);
}

}  // namespace
}  // namespace skerry::testing
