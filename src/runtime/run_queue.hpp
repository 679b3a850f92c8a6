#pragma once

#include <deque>

#include "runtime/messages.hpp"
#include "runtime/runs.hpp"
#include "store/journal.hpp"

namespace skerry {

// The runs that are neither finished nor handed out.
class RunQueue {
 public:
  RunQueue(const Journal& journal, RunNumbers numbers, Index workers)
      : journal_(journal), undealt_(numbers), workers_(workers) {}

  void put_back(const std::vector<RunAssignment>& unused) {
    returned_.insert(returned_.end(), unused.begin(), unused.end());
  }

  // Up to `wanted`: fewer towards the end, so that the workers finish together.
  std::vector<RunAssignment> take(Index wanted) {
    const Index count =
        std::min(wanted, 1 + (undealt_.count + std::ssize(returned_)) / (4 * workers_));
    std::vector<RunAssignment> runs;
    for (; std::ssize(runs) < count && !returned_.empty(); returned_.pop_front()) {
      runs.push_back(returned_.front());
    }
    for (; std::ssize(runs) < count && undealt_.count > 0; --undealt_.count) {
      const Index run = std::exchange(undealt_.first, undealt_.first + undealt_.stride);
      if (!journal_.finished(run)) runs.push_back({run, journal_.begun(run) ? 1 : 0});
    }
    return runs;
  }

 private:
  const Journal& journal_;
  RunNumbers undealt_;
  Index workers_;
  std::deque<RunAssignment> returned_;
};

}  // namespace skerry
