#pragma once

#include <filesystem>

#include "problems/outside/spawn.hpp"

namespace skerry::outside {

// A private folder, $TMPDIR/skerry-HOST-XXXXXX. The file NAME.lock beside it is locked for as long
// as its owner lives, so that a later job can tell the folder of a killed job from one in use.
class ScratchFolder {
 public:
  ScratchFolder();
  ScratchFolder(const ScratchFolder&) = delete;
  ScratchFolder& operator=(const ScratchFolder&) = delete;
  ~ScratchFolder() { remove(); }

  const std::filesystem::path& path() const { return path_; }
  void remove() const;

  // Removes those of this user's jobs on this host that were killed.
  static void remove_abandoned();

 private:
  std::filesystem::path path_;
  Descriptor lock_;
};

}  // namespace skerry::outside
