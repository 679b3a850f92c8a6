#include "runtime/worker.hpp"

#include <algorithm>

#include "runtime/lockstep_driver.hpp"
#include "skerry/core/evaluator.hpp"

namespace skerry {

void Worker::work(const Placement& placement) {
  const Index rank = mailbox_.rank();
  if (rank < placement.holders()) {
    RankGroup group(mailbox_, rank - rank % placement.group_size, placement.group_size);
    LockstepDriver(*this, group, placement.has_spare_workers()).work();
  }
  work_until_answered({Request::Kind::kIdle});
}

Task Worker::share(Origin origin, const Batch& batch, double deadline) {
  return work_until_answered({.kind = Request::Kind::kSubmit,
                              .task = Task::copy_of(origin, batch),
                              .seconds_left = deadline - now()});
}

Task Worker::work_until_answered(Request request) {
  while (true) {
    Reply reply = ask(std::move(request));
    Task& task = reply.task;
    if (!reply.is_work) return std::move(task);

    if (std::exchange(tasks_run_, task.origin.run) != task.origin.run) {
      tasks_problem_ = objectives.open(runs.plan(task.origin.run));
    }
    const ActivityScope scope(Activity::kEvaluating);
    const double start = now();
    evaluate(*tasks_problem_, task.origin, task.batch(), kInfinity);
    request = {Request::Kind::kResult};
    request.task.width = task.width;
    request.task.outputs = std::move(task.outputs);
    request.task.seconds = now() - start;
  }
}

Index Worker::evaluate(OpenProblem& open, Origin origin, const Batch& batch, double deadline) {
  return open.sizer.cut(batch, deadline, [&](const Batch& piece) {
    constexpr std::size_t kMostHeld = 1 << 20;
    if (open.is_journalled() || entries.size() > kMostHeld) {
      flush();  // the last piece's entries go with whatever follows it
    }
    evaluate_piece(open, origin, piece);
  });
}

void Worker::evaluate_piece(OpenProblem& open, Origin origin, Batch piece) {
  const Problem& problem = *open.problem;
  const bool program = problem.kind == Problem::Kind::kProgram;
  const bool first = origin.island == 0 && piece.numbers[0] == 0;
  if (problem.is_logged() || first) {
    outcomes_.assign(piece.size(), {});
    piece.outcomes = outcomes_.data();
  }
  runtime.check();
  open.sizer.time(*open.objective, piece);

  const auto failed = [&](Index i) {
    return score_outputs(problem, piece.outputs + i * piece.width).failed();
  };
  // A plugin may have started something that the signal ended, and then its failure must not count.
  for (Index i = 0; i < piece.size() && runtime.signalled(); ++i) {
    if (failed(i)) runtime.await_halt();
  }
  if (open.is_journalled() || problem.logged) {
    std::vector<LoggedEvaluation> rows(piece.size());
    for (Index i = 0; i < piece.size(); ++i) {
      rows[i] = log_row(problem, origin.island, piece, i);
      const Outcome& outcome = rows[i].outcome;
      crashed_ = crashed_ ||
                 (program && outcome.status == Outcome::Status::kFailed && outcome.exit_code != 0);
    }
    entries += entry_of(problem.is_logged() ? Entry::Kind::kEvaluations : Entry::Kind::kReplay,
                        origin.run, origin.island, rows);
  }
  if (first && failed(0)) {
    Entry{Entry::Kind::kFailure, origin.run, 0, outcomes_[0].cause()}.append_to(entries);
  }
}

Reply Worker::ask(Request request) {
  request.entries = std::exchange(entries, {});
  request.crashed = std::exchange(crashed_, false);
  const bool has_reply = request.has_reply();
  runtime.tell_scheduler(mailbox_.rank(), std::move(request));
  if (!has_reply) return {};
  const ActivityScope scope(Activity::kWaiting);
  return from_bytes<Reply>(mailbox_.receive(Channel::kReply, 0));
}

void Worker::flush() {
  if (!entries.empty()) ask({});
}

}  // namespace skerry
