#pragma once

#include <gtest/gtest.h>
#include <unistd.h>

#include <filesystem>
#include <fstream>

#include "skerry/core/errors.hpp"
#include "skerry/data/table.hpp"

namespace skerry::testing {

// A file that holds these bytes while the object lives.
class TableFile {
 public:
  explicit TableFile(std::string_view bytes)
      : path_(::testing::TempDir() + "table-" + std::to_string(getpid()) + ".csv") {
    std::ofstream(path_, std::ios::binary) << bytes;
  }
  TableFile(const TableFile&) = delete;
  TableFile& operator=(const TableFile&) = delete;
  ~TableFile() { unlink(path_.c_str()); }

  const std::string& path() const { return path_; }

 private:
  std::string path_;
};

inline Table table_of(std::string_view bytes, const TableOptions& options = {}) {
  return read_table(TableFile(bytes).path(), options);
}

}  // namespace skerry::testing
