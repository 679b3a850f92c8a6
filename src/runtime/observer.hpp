#pragma once

#include <string>

#include "store/journal.hpp"

namespace skerry {

// How a job ended; the same on every rank.
struct Ending {
  enum class Status { kDone, kStopped, kFailed, kBadInput };

  Status status = Status::kDone;
  std::string message = {};  // the cause of a failure
  bool claimed_output = false;
  std::string saved_as = {};  // the output from which an unfinished job can be resumed

  void fields(Archive& archive) { archive.unnamed(status, message, claimed_output, saved_as); }
};

// How a job tells its user what is happening. It is called on rank 0 only, by any of its threads.
class Observer {
 public:
  virtual ~Observer() = default;

  // Several times a second.
  virtual void progress(const Journal& /*journal*/) {}
  virtual void note(const std::string& /*message*/) {}
  // The job is ending unfinished, with these results. It may be that they cannot be saved.
  virtual void cut_short(const Journal& /*journal*/) {}
  // Before any other rank hears of it.
  virtual void ended(const Ending& /*ending*/) {}
};

}  // namespace skerry
