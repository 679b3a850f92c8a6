#pragma once

#include <string>

#include "skerry/store/vault.hpp"

namespace skerry {

// How a job tells its user what is happening. Called on rank 0 only, one call at a time.
class Console {
 public:
  virtual ~Console() = default;

  // Several times a second.
  virtual void progress(const Ledger& ledger) = 0;
  virtual void note(const std::string& message) = 0;
  // A signal has stopped the job, which is saved.
  virtual void interrupted(Vault& vault) = 0;
};

}  // namespace skerry
