// The scheduler and both drivers on a simulated clock, with no MPI and no threads.
#include "runtime/scheduler.hpp"

#include <gtest/gtest.h>
#include <unistd.h>

#include <cmath>
#include <numeric>

#include "skerry/core/errors.hpp"
#include "support/plans.hpp"

namespace skerry::testing {
namespace {

using Duration = std::function<double(Random&)>;

double log_normal(Random& random) { return std::exp(1.1 * random.normal()); }
double pareto(Random& random) {
  return std::min(100.0, std::pow(1.0 - random.uniform(), -1 / 1.5));
}

struct Killed {};

// Workers that answer after a random time. As an executor, it is the one that holds the islands.
class Cluster final : public Executor {
 public:
  Cluster(RunPlan plan, Index workers, Duration duration, std::uint64_t seed,
          const Destination& files = {})
      : store(files),
        plan_(std::move(plan)),
        objective_(plan_.problem->open()),
        duration_(std::move(duration)),
        random_(seed) {
    store.begin({"", 1, 1});
    const Runs runs{
        {0, 1, 1}, [this](Index) { return plan_; }, 1, Problem::Kind::kProgram, plan_.schedule};
    scheduler_.emplace(store, runs, place(workers, 1, runs),
                       [this](Index worker, const Reply& reply) { take(worker, reply); });
    for (Index w = plan_.schedule == Scheduling::kLockstep ? 1 : 0; w < workers; ++w) {
      scheduler_->handle(w, {Request::Kind::kIdle}, time);
    }
  }

  RunRecord run_asynchronously() {
    while (!under_way_.empty()) finish_next();
    return from_bytes<RunRecord>(store.journal().record(0));
  }

  RunRecord run_in_lockstep() {
    Communicator alone;
    Archipelago islands(plan_, alone, [this](Index) -> Executor& { return *this; });
    while (!islands.stopped()) islands.advance();
    return islands.record();
  }

  Index evaluate(const Batch& batch, double /*deadline*/) override {
    scheduler_->handle(0, {.kind = Request::Kind::kSubmit, .task = Task::copy_of({}, batch)}, time);
    while (!answer_) finish_next();
    std::ranges::copy(std::exchange(answer_, std::nullopt).value_or(Task()).outputs, batch.outputs);
    return batch.size();
  }

  CheckpointStore store;
  double time = 0.0;
  double busy = 0.0;
  double killed_at = kInfinity;
  std::size_t most_at_once = 0;
  std::multiset<std::vector<double>> calls;

 private:
  void take(Index worker, Reply reply) {
    if (!reply.is_work) {
      answer_ = std::move(reply.task);
      return;
    }
    for (Index i = 0; i < reply.task.size(); ++i) reply.task.seconds += duration_(random_);
    under_way_.emplace(time + reply.task.seconds, std::pair(worker, reply.task));
    most_at_once = std::max(most_at_once, under_way_.size());
  }

  void finish_next() {
    auto next = under_way_.extract(under_way_.begin());
    time = next.key();
    if (time > killed_at) throw Killed();
    auto& [worker, task] = next.mapped();
    const Batch batch = task.batch();
    objective_->evaluate(batch);
    std::vector<LoggedEvaluation> rows(batch.size());
    for (Index i = 0; i < batch.size(); ++i) {
      rows[i] = log_row(*plan_.problem, 0, batch, i);
      calls.insert(rows[i].x);
    }
    busy += task.seconds;
    scheduler_->handle(worker,
                       {.kind = Request::Kind::kResult,
                        .entries = entry_of(Entry::Kind::kEvaluations, 0, 0, rows),
                        .task = task},
                       time);
  }

  RunPlan plan_;
  std::unique_ptr<Objective> objective_;
  Duration duration_;
  Random random_;
  std::optional<Scheduler> scheduler_;
  std::multimap<double, std::pair<Index, Task>> under_way_;
  std::optional<Task> answer_;
};

RunPlan program(const std::string& algorithm, Index width, Index budget, Scheduling schedule,
                bool whole = false) {
  Problem problem = classic("rastrigin", 3);
  problem.kind = Problem::Kind::kProgram;
  if (whole) problem.space = Space(std::vector(3, Variable{"", -2, 2, true, false, {}, {}}));
  RunPlan plan = plan_of(Recipe::of(algorithm, {}, width), problem, evaluations(budget));
  plan.schedule = schedule;
  plan.parallel = width;
  return plan;
}

RunPlan asynchronous(Index width, Index budget) {
  return program("auto", width, budget, Scheduling::kAsynchronous);
}

bool none_twice(const std::multiset<std::vector<double>>& calls) {
  return std::ranges::adjacent_find(calls) == calls.end();
}

class SchedulerOnDisk : public ::testing::Test {
 protected:
  void TearDown() override { forget(); }
  void forget() const { std::filesystem::remove(journal_path(files.output)); }

  Destination files{Path(::testing::TempDir()) / fmt::format("scheduler-{}.h5", getpid()), true};
};

TEST(Scheduler, LockstepGivesTheSameBitsWhateverTheOrderOfAnswers) {
  for (const char* algorithm : {"auto", "de", "cmaes"}) {
    const RunPlan plan = program(algorithm, 12, 600, Scheduling::kLockstep);
    for (const Index workers : {1, 5, 12, 40}) {
      Cluster cluster(plan, workers, pareto, workers);
      EXPECT_TRUE(bits_of(cluster.run_in_lockstep()) == bits_of(run_alone(plan)))
          << algorithm << workers;
    }
  }
}

TEST(Scheduler, RoundsAreTheWaitsOfEvenEvaluations) {
  RunPlan plan = program("de", 20, 200, Scheduling::kLockstep);
  plan.parallel = 8;
  Cluster cluster(
      plan, 8, [](Random&) { return 1.0; }, 1);
  EXPECT_EQ(cluster.run_in_lockstep().rounds, 10 * 3);
  EXPECT_EQ(cluster.time, 10 * 3);
}

TEST(Scheduler, StragglersHoldUpNoOneInAnAsynchronousRun) {
  for (const Duration& duration : {Duration(log_normal), Duration(pareto)}) {
    Cluster cluster(asynchronous(32, 1'000'000), 32, duration, 1);
    cluster.killed_at = 400.0;
    EXPECT_THROW(cluster.run_asynchronously(), Killed);
    EXPECT_GT(cluster.busy / (32 * 400.0), 0.97);
    EXPECT_EQ(cluster.most_at_once, 32);
  }
}

TEST(Scheduler, NoPointIsRunTwiceThoughItsTwinIsUnderWay) {
  Cluster cluster(program("auto", 16, 700, Scheduling::kAsynchronous, true), 16, log_normal, 1);
  const RunRecord run = cluster.run_asynchronously();
  EXPECT_EQ(run.stopped, "exhausted");
  EXPECT_EQ(run.evaluations, 125);
  EXPECT_EQ(run.calls, std::ssize(cluster.calls));
  EXPECT_TRUE(none_twice(cluster.calls));
}

TEST_F(SchedulerOnDisk, AnAsynchronousRunLosesAndRepeatsNothingWheneverItIsKilled) {
  Random moments(1);
  for (int trial = 0; trial < 10; ++trial, forget()) {
    std::multiset<std::vector<double>> calls;
    std::optional<RunRecord> run;
    while (!run) {
      Cluster cluster(asynchronous(8, 400), 1 + moments.below(12), log_normal, moments.word(),
                      files);
      cluster.killed_at = 30.0 * moments.uniform();
      try {
        run = cluster.run_asynchronously();
      } catch (const Killed&) {
        cluster.store.checkpoint();
        std::filesystem::remove(files.output);
      }
      calls.merge(cluster.calls);
      ASSERT_EQ(cluster.store.journal().evaluations(0).size(), calls.size());
    }
    EXPECT_EQ(run.value_or(RunRecord()).evaluations, 400);
    EXPECT_EQ(run.value_or(RunRecord()).calls, std::ssize(calls));
    EXPECT_TRUE(none_twice(calls));
  }
}

TEST_F(SchedulerOnDisk, OneAtATimeAResumedAsynchronousRunEqualsAnUnbrokenOne) {
  const RunRecord unbroken = Cluster(asynchronous(1, 300), 1, pareto, 1).run_asynchronously();
  for (const double moment : {0.5, 7.0, 40.0, 90.0}) {
    Cluster cluster(asynchronous(1, 300), 1, log_normal, 2, files);
    cluster.killed_at = moment;
    EXPECT_THROW(cluster.run_asynchronously(), Killed);
  }
  const auto quick = [](Random&) { return 1e-5; };
  EXPECT_TRUE(bits_of(Cluster(asynchronous(1, 300), 1, quick, 3, files).run_asynchronously()) ==
              bits_of(unbroken));
}

TEST_F(SchedulerOnDisk, ASearchThatTakesAnotherPathIsToldTheJournalledPoints) {
  std::size_t paid = 0;
  {
    Cluster first(asynchronous(4, 200), 4, log_normal, 1, files);
    first.killed_at = 50.0;
    EXPECT_THROW(first.run_asynchronously(), Killed);
    paid = first.calls.size();
  }
  RunPlan other = asynchronous(4, 200);
  other.seed = 2;  // as another build might
  Cluster second(other, 4, log_normal, 1, files);

  EXPECT_EQ(second.run_asynchronously().evaluations, 200);
  EXPECT_GT(paid, 50);
  EXPECT_LE(paid + second.calls.size(), 200);
}

TEST(Placement, WorkersTakeRunsThenIslandsThenEvaluations) {
  const auto placed = [](Index workers, Index runs, Index islands,
                         std::optional<Index> parallel = {}) {
    const Placement p = place(
        workers, runs, {{}, {}, islands, Problem::Kind::kProgram, Scheduling::kLockstep, parallel});
    return std::tuple(p.runs_at_once, p.group_size, p.has_spare_workers());
  };
  EXPECT_EQ(placed(8, 30, 4), std::tuple(8, 1, false));
  EXPECT_EQ(placed(8, 2, 6), std::tuple(2, 4, false));
  EXPECT_EQ(placed(32, 1, 4), std::tuple(1, 4, true));
  EXPECT_EQ(placed(32, 30, 1, 8), std::tuple(4, 1, true));
  EXPECT_EQ(placed(32, 1, 16, 4), std::tuple(1, 4, true));
}

}  // namespace
}  // namespace skerry::testing
