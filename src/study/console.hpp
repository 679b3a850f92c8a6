#pragma once

#include <string>

#include "store/vault.hpp"

namespace skerry {

// How a job tells its user what is happening. Called on rank 0 only, by either of its threads.
class Console {
 public:
  virtual ~Console() = default;

  // Several times a second.
  virtual void progress(const Ledger& ledger) = 0;
  virtual void note(const std::string& message) = 0;
  // The job is ending unfinished, with these results. It may be that they cannot be saved.
  virtual void cut_short(const Ledger& ledger) = 0;
  // A signal has stopped the job, which is saved under this name.
  virtual void suspended(const Path& output) = 0;
};

}  // namespace skerry
