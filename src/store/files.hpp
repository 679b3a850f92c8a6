#pragma once

#include <filesystem>
#include <memory>
#include <string>
#include <string_view>

#include "skerry/core/types.hpp"

namespace skerry {

using Path = std::filesystem::path;

class File;

// The file that a link names, even one that is yet to be made.
Path through_links(Path path);

// Refuses an output that could not be written, or that exists and may not be replaced.
void check_output(const Path& path, bool may_replace);

// A whole file of at most `limit` bytes. Refuses one that is unreadable or larger.
std::string read_file(const Path& path, std::size_t limit);

// A file under a temporary name beside its final one, which it takes only once it is whole and on
// the disk. A reader of the file that it replaces keeps the old contents.
class StagedFile {
 public:
  explicit StagedFile(const Path& target);
  ~StagedFile();  // removes it, unless it was committed
  StagedFile(const StagedFile&) = delete;
  StagedFile& operator=(const StagedFile&) = delete;

  const Path& path() const { return temporary_; }
  // `open` is the writer's own descriptor, if it must remain the only one.
  void commit(bool may_replace, File* open = nullptr);

  // Removes what killed writers of this target left behind. No live one may exist.
  static void sweep(const Path& target);

 private:
  Path target_;
  Path temporary_;
};

// An open file, for reading and writing at given offsets. Failures throw, naming the file.
class File {
 public:
  File() = default;
  // `flags` as for open(2). Messages use `name`, if given, in place of the path.
  File(const Path& path, int flags, const std::string& name = {});
  // A file in memory, which vanishes when closed.
  static File scratch();

  ~File();
  File(File&& other) noexcept { *this = std::move(other); }
  File& operator=(File&& other) noexcept;

  Index size() const;
  // Fewer bytes at the end of the file.
  Bytes read(Index offset, Index length) const;
  void write(Index offset, std::string_view bytes);
  void truncate(Index length);
  void sync();

  enum class Lock { kTaken, kHeldByAnother, kUnsupported };
  // Held until the file is closed or the process ends, however it ends.
  Lock try_lock();
  bool is_at(const Path& path) const;

 private:
  int descriptor_ = -1;
  std::string name_;
};

using SharedFile = std::shared_ptr<File>;

}  // namespace skerry
