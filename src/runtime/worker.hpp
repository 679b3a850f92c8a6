#pragma once

#include "runtime/runtime.hpp"

namespace skerry {

// A rank, or a thread in its place: it evaluates points, and talks to the scheduler.
class Worker {
 public:
  Worker(Runtime& runtime, Mailbox& mailbox, ObjectivePool& objectives, const Runs& runs)
      : runtime(runtime), objectives(objectives), runs(runs), mailbox_(mailbox) {}

  // Takes runs, if its place is in a group, and then points, until there are none left.
  void work(const Placement& placement);

  // As Executor::evaluate. A slow batch goes in pieces, so that a time limit holds and each
  // finished piece is journalled at once.
  Index evaluate(OpenProblem& open, Origin origin, const Batch& batch, double deadline);
  // Has the scheduler share out the batch, and evaluates whatever it is dealt meanwhile.
  Task share(Origin origin, const Batch& batch, double deadline);

  // Sends the entries that have gathered, along with the request.
  Reply ask(Request request);
  void flush();

  Runtime& runtime;
  ObjectivePool& objectives;
  const Runs& runs;
  Bytes entries;  // for the journal

 private:
  Task work_until_answered(Request request);
  void evaluate_piece(OpenProblem& open, Origin origin, Batch piece);

  Mailbox& mailbox_;
  bool crashed_ = false;
  std::vector<Outcome> outcomes_;
  Index tasks_run_ = -1;  // the run of the latest task, and its objective
  std::shared_ptr<OpenProblem> tasks_problem_;
};

}  // namespace skerry
