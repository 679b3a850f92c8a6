#pragma once

#include <vector>

#include "skerry/core/archive.hpp"
#include "skerry/core/objective.hpp"

// What workers and the scheduler tell each other.
namespace skerry {

// Whose evaluations a batch holds.
struct Origin {
  Index run = 0;
  Index island = 0;
};

// A batch, or part of one, that owns its data and so can travel.
struct Task {
  Origin origin;
  std::uint64_t stream = 0;
  Index width = 1;
  Points points;
  std::vector<Index> numbers;
  std::vector<double> outputs;  // of the leading points that have been evaluated
  double seconds = 0.0;         // spent on those

  Task() = default;
  // With none of the batch's points, until they are added.
  Task(Origin from, const Batch& like);
  static Task copy_of(Origin from, const Batch& batch);

  void add(std::span<const double> x, Index number);
  Index size() const { return std::ssize(numbers); }
  // Makes room for all the outputs.
  Batch batch();
  void fields(Archive& archive);
};

struct RunAssignment {
  Index run;
  Index begun;  // 1 if the journal holds saved state or evaluations for it
};

struct Request {
  enum class Kind {
    kEntries,     // has no reply
    kStateless,   // has none either: no checkpoint need wait for this worker
    kReceipt,     // the reply shows that the entries have arrived
    kRuns,        // wants `count` runs, and hands back the unused ones
    kSavedState,  // wants the journal's entries for the task's island
    // After each of these the worker is idle. It is sent tasks until its own is answered or, if it
    // has none, until all the runs are done.
    kSubmit,
    kResult,
    kIdle,
  };

  Kind kind = Kind::kEntries;
  Bytes entries = {};    // for the journal
  bool crashed = false;  // they tell of a program that died
  bool ends_snapshot = false;
  Index count = 0;
  std::vector<RunAssignment> unused = {};
  Task task = {};
  double seconds_left = kInfinity;  // after which no more of a submitted task is begun

  bool has_reply() const { return kind > Kind::kStateless; }
  void fields(Archive& archive);
};

struct Reply {
  bool is_work = false;  // the task is one to evaluate, rather than the answer to the worker's own
  Task task = {};
  std::vector<RunAssignment> runs = {};
  Bytes entries = {};

  void fields(Archive& archive);
};

}  // namespace skerry
