#include "problems/outside/worker.hpp"

#include <algorithm>

#include "problems/outside/command_line.hpp"
#include "problems/outside/program.hpp"
#include "skerry/core/errors.hpp"

namespace skerry::outside {
namespace {

// Slower points gain nothing from travelling together, and alone each has its own time and errors.
constexpr double kQuickSeconds = 1e-3;
// python_worker.py's exit code for a file that cannot serve. The reason ends its standard error.
constexpr int kCannotLoad = 78;

class Worker final : public Program {
 public:
  Worker(Launch launch, Protocol protocol, const ProgramOptions& options)
      : Program(options, ProcessGuard::Scratch::kNone),
        launch_(std::move(launch)),
        protocol_(protocol) {}
  Worker(const Worker&) = delete;
  Worker& operator=(const Worker&) = delete;

  ~Worker() override {
    if (process_) process_->shut_down();
  }

  void evaluate(const Batch& batch) override {
    for (Index i = 0; i < batch.size(); ++i) {
      const bool worthwhile = i + 1 < batch.size() && (quick_ || holds_answers_);
      if (worthwhile && !one_at_a_time_ && evaluate_together(batch.slice(i, batch.size() - i))) {
        return;
      }
      evaluate_alone(batch, i);
    }
  }

 private:
  // False unless there is exactly one answer for each point, since we cannot tell whose is missing.
  bool evaluate_together(const Batch& batch) {
    const double start = now();
    const Reply& reply = exchange(batch.points, batch.outputs, batch.width);
    if (reply.answers != batch.size()) {
      one_at_a_time_ = true;
      process_.reset();
      return false;
    }
    const double seconds = (now() - start) / static_cast<double>(batch.size());
    const std::vector<std::string> faults = reply.faults;  // a retry overwrites the reply
    for (Index i = 0; i < batch.size(); ++i) {
      Outcome outcome = outcome_of(faults[i], "");
      outcome.seconds = seconds;
      conclude(batch, i, std::move(outcome));
    }
    return true;
  }

  Outcome attempt(const Batch& point) override {
    const Reply& reply = exchange(point.points, point.outputs, point.width);
    if (reply.answers == 1) return outcome_of(reply.faults[0], process_->errors());
    one_at_a_time_ = true;
    if (reply.end == Reply::End::kStuck) {
      return outcome_of(explain_text(reply.last_text), process_->errors());
    }
    const Ending ending = process_->finish();
    if (protocol_ == Protocol::kPython && ending.code == kCannotLoad && !answers_promptly_) {
      refuse("cannot load the objective: {}", printable(last_line(process_->errors())));
    }
    if (reply.end == Reply::End::kTimedOut) return timed_out(process_->errors(), ending.code);
    if (reply.answers > 1) {
      return outcome_of(
          "printed more than one line of numbers for one point; print everything but "
          "the answer to standard error",
          process_->errors());
    }
    return outcome_of(ending.code != 0 ? ending.describe() : explain_text(reply.last_text),
                      process_->errors(), ending.code);
  }

  const Reply& exchange(PointsView points, double* outputs, Index width) {
    if (!process_ || process_->over()) {
      process_.emplace(guard_, launch_, protocol_, options(), watchable_);
      if (!holds_answers_) process_->await_start();
    }
    const double start = now();
    process_->ask(points, outputs, width, longest_line(width));
    if (holds_answers_) process_->end_input();
    const Reply& reply = process_->read_reply();
    if (process_->exited_between_points()) return exchange(points, outputs, width);

    quick_ = now() - start < kQuickSeconds * static_cast<double>(points.size());
    if (reply.end == Reply::End::kStuck && !answers_promptly_) return ask_for_held_answers();
    answers_promptly_ = answers_promptly_ || (reply.answers > 0 && !process_->input_ended());
    return reply;
  }

  // A worker that has never answered may be filling a buffer, which the end of its input flushes.
  const Reply& ask_for_held_answers() {
    process_->end_input();
    const Reply& reply = process_->read_reply();
    holds_answers_ = reply.answers > 0;
    if (holds_answers_) {
      fmt::print(stderr,
                 "skerry: the worker answers only when its input ends, so it is started anew for "
                 "each batch; to keep it running, read a line at a time and flush each answer\n");
    }
    return reply;
  }

  Launch launch_;
  Protocol protocol_;
  bool watchable_ = true;
  std::optional<WorkerProcess> process_;

  bool quick_ = false;
  bool one_at_a_time_ = false;  // since it once lost count or died
  bool answers_promptly_ = false;
  bool holds_answers_ = false;
};

}  // namespace

Opener launch_opener(const Launch& launch, Protocol protocol, const ProgramOptions& options) {
  return [=] { return std::make_unique<Worker>(launch, protocol, options); };
}

}  // namespace skerry::outside

skerry::Opener skerry::worker_opener(const std::string& command, const ProgramOptions& options) {
  using namespace outside;
  return launch_opener(prepare_launch(split_words(command)), Protocol::kLines, options);
}
