#pragma once

#include <atomic>
#include <filesystem>
#include <mutex>
#include <optional>

#include "problems/outside/scratch_folder.hpp"
#include "problems/outside/spawn.hpp"

namespace skerry::outside {

// Sees that an objective's child, one at a time, and its scratch folder never outlive this process.
// A small watchdog process cleans up if this one is killed. Guards on different threads do not
// wait for each other.
class ProcessGuard {
 public:
  enum class Scratch { kNone, kFolder };

  explicit ProcessGuard(Scratch scratch);
  ProcessGuard(const ProcessGuard&) = delete;
  ProcessGuard& operator=(const ProcessGuard&) = delete;
  ~ProcessGuard();

  std::filesystem::path scratch() const { return scratch_ ? scratch_->path() : ""; }

  pid_t start(const Launch& launch, std::array<int, 3> streams);
  // Call before the child is reaped, which frees its number for other processes.
  void release();
  // Kills the child and removes the folder, and no other child may start. For any thread.
  void close();
  // Throws once it is closed.
  void check_open() const;

 private:
  void record(pid_t child);

  std::optional<ScratchFolder> scratch_;
  Descriptor pid_file_;        // the child's number, for the watchdog
  Descriptor watchdog_input_;  // closes when this process ends, however it ends
  pid_t watchdog_ = 0;
  std::mutex mutex_;  // for child_
  pid_t child_ = 0;
  std::atomic<bool> closed_ = false;
};

}  // namespace skerry::outside
