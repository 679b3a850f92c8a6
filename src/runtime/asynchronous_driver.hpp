#pragma once

#include <deque>
#include <map>

#include "runtime/evaluation_cache.hpp"
#include "skerry/islands/optimizer.hpp"
#include "store/entry.hpp"

namespace skerry {

// One run that gives a point whenever a worker is free. It saves no state: it journals its asks and
// tells in order, and a resume makes them again with the answers from the cache.
class AsynchronousDriver {
 public:
  // `journalled` is what the journal holds of the run.
  AsynchronousDriver(Index run, const RunPlan& plan, EvaluationCache& cache,
                     std::string_view journalled);

  // Up to `most` points, and none once a limit is reached. For a worker that is `alone`, the search
  // is asked in a way that `most`, and so the clock, does not change.
  Task ask(Index most, bool alone);
  void tell(const Task& answered);

  // What the journal should be given, since the last call. The last is the record.
  Bytes take_entries();
  bool finished() const { return finished_; }
  Bytes snapshot();
  Bytes progress() const;

 private:
  bool replay(Index event);
  std::vector<Proposal> ask_search(Index most);

  Index run_;
  const RunPlan& plan_;
  EvaluationCache& cache_;
  Optimizer search_;
  std::deque<Proposal> ready_;                      // asked for, but not handed out
  std::multimap<Index, LoggedEvaluation> unasked_;  // journalled, and by number
  std::map<Index, std::vector<double>> replayed_;   // the points that are out, during a replay
  AsksAndTells events_;
  Bytes entries_;
  bool finished_ = false;
};

}  // namespace skerry
