#pragma once

#include <optional>
#include <string>
#include <vector>

#include "store/files.hpp"

namespace skerry {

// A file that the objective is made of, or reads.
struct SourceFile {
  std::string name;  // as the user gave it
  // It is only named in a command, and so may turn out to be one of the program's outputs.
  bool may_be_written = false;
};

// The checksums by which a resume knows that the objective is the one that it began with.
class Sources {
 public:
  Sources() = default;
  // Reads those that are plain files. A resumed job gives its `stored` text, and keeps to those.
  Sources(const std::vector<SourceFile>& files, std::string_view stored);

  // A line for each file: its checksum, a space, and its name.
  std::string text() const;
  // Forgets the files that the job has written since. Returns whether there were any.
  bool drop_written();

 private:
  struct Checked {
    SourceFile file;
    std::string checksum;
    std::filesystem::file_time_type modified;
  };

  std::vector<Checked> files_;
};

// The first file that has different checksums in two such texts.
std::optional<std::string> first_edited(std::string_view before, std::string_view after);

}  // namespace skerry
