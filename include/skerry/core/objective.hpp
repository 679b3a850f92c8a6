#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>

#include "skerry/core/points.hpp"

namespace skerry {

// What happened in one evaluation by an outside program.
struct Outcome {
  enum class Status : std::int32_t { kOk, kFailed, kTimedOut };

  Status status = Status::kOk;
  std::int32_t attempts = 1;
  std::int32_t exit_code = 0;  // 128 + the signal, if one ended the program
  double seconds = 0.0;
  std::string message;             // why it failed, with the end of what it printed
  std::vector<std::string> lines;  // that a command's responses came from; they are not stored

  std::string cause() const {
    return message.empty() ? "the objective gave a value that is not finite" : message;
  }
  // Failures have one cause if they have the same key.
  std::string cause_key() const;
  void fields(Archive& archive);
};

// Points to evaluate, in the user's variables, and where the answers go.
struct Batch {
  PointsView points;
  double* outputs;              // `width` for each point, the objective first; NaN fails the point
  Index width = 1;              // as Problem::width
  const Index* numbers;         // each point's place among its island's evaluations, from 0
  std::uint64_t stream = 0;     // names the seed and island; with a number, it keys simulated noise
  Outcome* outcomes = nullptr;  // one for each point, if the caller wants them

  Index size() const { return points.size(); }

  Batch slice(Index first, Index count) const {
    return {points.slice(first, count),
            outputs + first * width,
            width,
            numbers + first,
            stream,
            outcomes != nullptr ? outcomes + first : nullptr};
  }
};

// The function being optimised. A point's outputs must depend neither on its position in a batch
// nor on the batch's size. One thread opens, calls and destroys an objective.
class Objective {
 public:
  virtual ~Objective() = default;
  virtual void evaluate(const Batch& batch) = 0;
  // From any thread, when the job has ended: `evaluate` should give up soon, and may throw.
  virtual void interrupt() {}
};

// A function that writes its objective and then its constraints, as an Objective.
using PointFunction = std::function<void(std::span<const double> x, std::span<double> outputs)>;
std::unique_ptr<Objective> point_by_point(PointFunction function);

// An evaluation that an island made before its run was stopped, in the user's variables.
struct PastEvaluation {
  Index number;
  std::vector<double> x;
  std::vector<double> outputs;
};

// Carries an island's batches to an objective, perhaps by way of a log or of other ranks.
class Executor {
 public:
  virtual ~Executor() = default;
  // Returns how many leading points were evaluated: all, unless `deadline` (see now()) passed.
  virtual Index evaluate(const Batch& batch, double deadline) = 0;

  // An executor that replays evaluations after a resume also replays the seconds at which each
  // generation began: they count in the run's time, and under a time limit they steer it.
  virtual bool replays() const { return false; }
  virtual void note_time(Index /*generation*/, double /*seconds*/) {}
  virtual std::optional<double> recall_time(Index /*generation*/) { return std::nullopt; }
  // The evaluations that it can replay, in order of number.
  virtual std::span<const PastEvaluation> past() { return {}; }
};

class DirectExecutor final : public Executor {
 public:
  explicit DirectExecutor(Objective& objective) : objective_(objective) {}

  Index evaluate(const Batch& batch, double /*deadline*/) override {
    objective_.evaluate(batch);
    return batch.size();
  }

 private:
  Objective& objective_;
};

}  // namespace skerry
