#pragma once

#include <gtest/gtest.h>

#include <cstdlib>
#include <filesystem>

namespace skerry::testing {

// A file of the outside test data, or an empty path without it.
inline std::filesystem::path shared_file(const std::string& name) {
  const char* folder = std::getenv("SKERRY_SHARED_DIR");
  return folder == nullptr || *folder == '\0' ? "" : std::filesystem::path(folder) / name;
}

}  // namespace skerry::testing

#define SKIP_WITHOUT(path) \
  if ((path).empty()) GTEST_SKIP() << "SKERRY_SHARED_DIR is not set"
