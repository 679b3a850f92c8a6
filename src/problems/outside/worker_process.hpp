#pragma once

#include <optional>

#include "problems/outside/input_watch.hpp"
#include "problems/outside/lines.hpp"
#include "skerry/core/objective.hpp"

namespace skerry::outside {

enum class Protocol {
  kLines,   // the user's own worker, which may buffer, chatter or skip a point, and so is watched
  kPython,  // python_worker.py, which does none of that, and takes its points as bytes
};

// What a worker said about some points.
struct Reply {
  enum class End {
    kAnswered,  // at least a line of numbers for each point
    kStuck,     // it waits for more input instead
    kExited,
    kTimedOut,
  };

  End end = End::kAnswered;
  Index answers = 0;
  std::vector<std::string> faults;  // for each point, what is wrong with its answer
  std::string last_text;            // the latest line that was not an answer
};

// One life of a worker process.
class WorkerProcess {
 public:
  // The last two outlive the process. `watchable` turns false if the worker is never seen to wait.
  WorkerProcess(ProcessGuard& guard, const Launch& launch, Protocol protocol,
                const ProgramOptions& options, bool& watchable);

  // Waits for it to be ready, and drops what it has printed before: that is no answer.
  void await_start();
  // Sends the points; answers will go to `outputs`, `width` for each.
  void ask(PointsView points, double* outputs, Index width, std::size_t longest_line);
  // Reads until every point is answered and the worker has no more to say, or that cannot happen.
  const Reply& read_reply();

  void end_input() { child_.end_input(); }
  bool input_ended() const { return child_.input_ended(); }
  bool over() const { return ending_.has_value(); }
  // It exited after earlier answers, without reading these points.
  bool exited_between_points() const {
    return reply_.end == Reply::End::kExited && asked_ > 1 && child_.unread() == text_.size();
  }

  // Gives the worker a moment to exit by itself first.
  void shut_down();
  Ending finish();
  std::string_view errors() { return child_.errors(); }

 private:
  void await_ready_line();
  void await_reading();
  void encode(PointsView points);
  Reply::End await_answers();
  void await_return();
  bool pump(double seconds);
  void take_lines();
  void take_line(std::string_view line);
  bool watched() const { return protocol_ == Protocol::kLines && !input_ended(); }
  Index expected() const { return std::ssize(reply_.faults); }

  Child child_;
  InputWatch watch_{child_};
  Protocol protocol_;
  double timeout_;
  bool& watchable_;
  std::optional<Ending> ending_;

  Index asked_ = 0;
  std::string text_;
  double* outputs_ = nullptr;
  Index width_ = 1;
  std::size_t longest_line_ = 0;
  double deadline_ = kInfinity;
  Answer answer_;
  Reply reply_;
};

}  // namespace skerry::outside
