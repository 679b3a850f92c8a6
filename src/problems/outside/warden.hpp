#pragma once

#include <filesystem>

#include "problems/outside/spawn.hpp"

namespace skerry::outside {

// Blocks for good once end_children() has been called.
void halt_if_ending();

// Sees that an objective's child, one at a time, and its scratch folder never outlive this process.
// A small watchdog process clears them away if this one is killed.
class Warden {
 public:
  enum class Scratch { kNone, kFolder };

  explicit Warden(Scratch scratch);
  Warden(const Warden&) = delete;
  Warden& operator=(const Warden&) = delete;
  ~Warden();

  const std::filesystem::path& scratch() const { return scratch_; }

  pid_t start(const Launch& launch, std::array<int, 3> streams);
  // Call before the child is reaped, which frees its number for other processes.
  void release();
  void clear_away() const;

 private:
  void note(pid_t child);

  std::filesystem::path scratch_;
  Descriptor note_;      // the child's number, for the watchdog
  Descriptor lifeline_;  // closes when this process ends, however it ends
  pid_t watchdog_ = 0;
  pid_t child_ = 0;
};

}  // namespace skerry::outside
