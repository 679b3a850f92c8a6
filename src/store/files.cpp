#include "store/files.hpp"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include <array>
#include <cstdio>
#include <cstring>
#include <random>

#include "skerry/core/errors.hpp"

namespace skerry {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view kStagedSuffix = ".partial";
constexpr std::size_t kTagLength = 8;
constexpr std::size_t kLongestName = 220;  // leaves room for our suffixes in the usual 255 bytes

[[noreturn]] void fail_on(std::string_view action, const std::string& name) {
  fail("cannot {} {}: {}", action, name, std::strerror(errno));
}

Path folder_of(const Path& path) { return path.has_parent_path() ? path.parent_path() : "."; }

}  // namespace

Path through_links(Path path) {
  constexpr int kMostLinks = 40;  // as in Linux
  std::error_code absent;
  for (int links = 0; fs::is_symlink(path, absent); ++links) {
    if (links == kMostLinks) refuse("{} is a link that leads in a circle", path.string());
    path = path.parent_path() / fs::read_symlink(path);
  }
  return path;
}

void check_output(const Path& path, bool may_replace) {
  std::error_code ignored;
  const fs::file_status status = fs::status(path, ignored);
  if (!path.has_filename() || (fs::exists(status) && !fs::is_regular_file(status))) {
    refuse("\"{}\" cannot be the output: it is not the name of a plain file", path.string());
  }
  if (fs::exists(status) && !may_replace) {
    refuse("{} exists already; choose another {}, or add {} to replace it", path.string(),
           option_name("output"), option_name("overwrite"));
  }
  if (through_links(path).filename().string().size() > kLongestName) {
    refuse("the name of the output is longer than {} bytes", kLongestName);
  }
  try {
    const StagedFile trial(path);
  } catch (const std::runtime_error& error) {
    throw InputError(error.what());
  }
}

std::string read_file(const Path& path, std::size_t limit) {
  const std::unique_ptr<std::FILE, int (*)(std::FILE*)> file(std::fopen(path.c_str(), "rbe"),
                                                             std::fclose);
  std::string text;
  std::array<char, 65536> block;
  while (file && text.size() <= limit && std::feof(file.get()) + std::ferror(file.get()) == 0) {
    text.append(block.data(), std::fread(block.data(), 1, block.size(), file.get()));
  }
  if (!file || std::ferror(file.get()) != 0) {
    refuse("cannot read {}: {}", path.string(), std::strerror(errno));
  }
  if (text.size() > limit) refuse("{} is larger than {} MB", path.string(), limit >> 20);
  return text;
}

StagedFile::StagedFile(const Path& target)
    : target_(through_links(target)),
      temporary_(fmt::format("{}.{:0{}x}{}", target_.string(), std::random_device()(), kTagLength,
                             kStagedSuffix)) {
  const int descriptor = open(temporary_.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
  if (descriptor < 0) fail_on("write", target.string());
  // A replacement is as private as the file that it replaces.
  if (struct stat old{}; stat(target_.c_str(), &old) == 0) {
    fchmod(descriptor, (old.st_mode & 0777) | S_IRUSR | S_IWUSR);
  }
  close(descriptor);
}

StagedFile::~StagedFile() { unlink(temporary_.c_str()); }

void StagedFile::commit(bool may_replace, File* open) {
  open != nullptr ? open->sync() : File(temporary_, O_RDONLY).sync();
  // Unlike rename, link never replaces. Where there are no links, looking first is the best we can
  // do.
  const bool linked = !may_replace && link(temporary_.c_str(), target_.c_str()) == 0;
  if (!linked && !may_replace && fs::exists(target_)) {
    fail("{} has appeared since this job began, and is left as it is", target_.string());
  }
  if (!linked && rename(temporary_.c_str(), target_.c_str()) != 0) {
    fail_on("write", target_.string());
  }
  if (const int folder = ::open(folder_of(target_).c_str(), O_RDONLY | O_CLOEXEC); folder >= 0) {
    fsync(folder);  // some file systems cannot sync a folder, and need not
    close(folder);
  }
}

void StagedFile::sweep(const Path& target) {
  const Path real = through_links(target);
  const std::string prefix = real.filename().string() + '.';
  std::error_code ignored;
  for (const auto& file : fs::directory_iterator(folder_of(real), ignored)) {
    const std::string name = file.path().filename().string();
    if (name.size() == prefix.size() + kTagLength + kStagedSuffix.size() &&
        name.starts_with(prefix) && name.ends_with(kStagedSuffix)) {
      fs::remove(file.path(), ignored);
    }
  }
}

File::File(const Path& path, int flags, const std::string& name)
    : descriptor_(open(path.c_str(), flags | O_CLOEXEC, 0666)),
      name_(name.empty() ? path.string() : name) {
  if (descriptor_ < 0) fail_on("open", name_);
}

File File::scratch() {
  File file;
  file.name_ = "a file in memory";
  file.descriptor_ = memfd_create("skerry", MFD_CLOEXEC);
  if (file.descriptor_ < 0) fail_on("make", file.name_);
  return file;
}

File::~File() {
  if (descriptor_ >= 0) close(descriptor_);
}

File& File::operator=(File&& other) noexcept {
  std::swap(descriptor_, other.descriptor_);
  std::swap(name_, other.name_);
  return *this;
}

Index File::size() const { return lseek(descriptor_, 0, SEEK_END); }

Bytes File::read(Index offset, Index length) const {
  Bytes bytes(length, '\0');
  Index got = 0;
  while (got < length) {
    const Index more = pread(descriptor_, bytes.data() + got, length - got, offset + got);
    if (more == 0) break;
    if (more < 0) fail_on("read", name_);
    got += more;
  }
  bytes.resize(got);
  return bytes;
}

void File::write(Index offset, std::string_view bytes) {
  while (!bytes.empty()) {
    const Index written = pwrite(descriptor_, bytes.data(), bytes.size(), offset);
    if (written < 0) fail_on("write", name_);
    bytes.remove_prefix(written);
    offset += written;
  }
}

void File::truncate(Index length) {
  if (ftruncate(descriptor_, length) != 0) fail_on("write", name_);
}

void File::sync() {
  if (fsync(descriptor_) != 0 && errno != EINVAL) fail_on("write", name_);
}

File::Lock File::try_lock() {
  if (flock(descriptor_, LOCK_EX | LOCK_NB) == 0) return Lock::kTaken;
  return errno == EWOULDBLOCK ? Lock::kHeldByAnother : Lock::kUnsupported;
}

bool File::is_at(const Path& path) const {
  struct stat ours {};
  struct stat named {};
  return fstat(descriptor_, &ours) == 0 && stat(path.c_str(), &named) == 0 &&
         ours.st_dev == named.st_dev && ours.st_ino == named.st_ino;
}

}  // namespace skerry
