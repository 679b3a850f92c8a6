#pragma once

#include "cli/json.hpp"
#include "cli/terminal.hpp"
#include "runtime/job.hpp"

namespace skerry {

// Evaluates the points of `skerry eval` on all the ranks, and prints their answers in order; for
// --json, all at the end. Quick points go in batches and slow ones alone, so that each answer
// appears as it comes.
class PointPrinter {
 public:
  PointPrinter(std::shared_ptr<const Problem> problem, Runtime& runtime, Terminal& terminal,
               bool json);

  // On rank 0. `line` is 0 for a point that the user did not type.
  void add(ConstRow x, Index line);
  void flush();
  void finish();

  // On the other ranks, until rank 0 finishes.
  void serve();

 private:
  void evaluate(Index first, Index count);
  bool evaluate_on_all_ranks();
  void close_objective();
  void report(Index i);
  void write(std::span<const double> outputs, const Outcome& outcome);
  void keep(std::span<const double> outputs, const Outcome& outcome);

  std::shared_ptr<const Problem> problem_;
  Runtime& runtime_;
  Terminal& terminal_;
  bool json_;
  Index width_;
  std::shared_ptr<OpenProblem> open_;
  std::optional<Job> job_;  // with several ranks

  BatchSizer sizer_;
  Points points_;
  std::vector<Index> lines_;
  std::vector<Index> numbers_;  // from 1, over the whole input
  Index count_ = 0;
  std::vector<double> outputs_;
  std::vector<Outcome> outcomes_;

  std::string text_;
  Json document_ = {{"values", Json::array()}};
  Index failures_ = 0;
};

}  // namespace skerry
