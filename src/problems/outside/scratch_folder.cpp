#include "problems/outside/scratch_folder.hpp"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <sys/utsname.h>

#include <cstdlib>
#include <cstring>

#include "skerry/core/errors.hpp"

namespace skerry::outside {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view kLockSuffix = ".lock";  // the watchdog's script spells it too
constexpr std::string_view kRandomPart = "XXXXXX";

fs::path temporary_folder() {
  const char* chosen = std::getenv("TMPDIR");
  return fs::absolute(chosen != nullptr && *chosen != '\0' ? chosen : "/tmp");
}

// Nodes may share TMPDIR without seeing each other's locks, so each keeps to its own names.
std::string name_prefix() {
  utsname system{};
  uname(&system);
  return fmt::format("skerry-{}-", system.nodename);
}

bool is_ours(const fs::path& path) {
  struct stat status {};
  return lstat(path.c_str(), &status) == 0 && status.st_uid == geteuid();
}

// The lock file goes last, so that a removal that is cut short is taken up again.
void remove_with_lock(const fs::path& folder) {
  std::error_code error;
  if (is_ours(folder)) fs::remove_all(folder, error);
  if (!error) fs::remove(folder.string().append(kLockSuffix), error);
}

}  // namespace

ScratchFolder::ScratchFolder() {
  const auto check = [](bool succeeded) {
    if (succeeded) return;
    refuse("cannot make a scratch folder in {}: {}; set TMPDIR to a folder that you can write in",
           temporary_folder().string(), std::strerror(errno));
  };
  std::string name;
  do {  // another job may take the file for abandoned before we have locked it
    name = temporary_folder() / name_prefix().append(kRandomPart).append(kLockSuffix);
    lock_ = Descriptor(mkostemps(name.data(), kLockSuffix.size(), O_CLOEXEC));
    check(static_cast<bool>(lock_));
    // Where there are no locks, nobody else can take this one either.
    while (flock(*lock_, LOCK_EX) != 0 && errno == EINTR) continue;
  } while (!fs::exists(name));
  path_ = fs::path(name).replace_extension();
  check(mkdir(path_.c_str(), S_IRWXU) == 0);
}

void ScratchFolder::remove() const { remove_with_lock(path_); }

void ScratchFolder::remove_abandoned() {
  const std::string prefix = name_prefix();
  std::error_code error;
  for (fs::directory_iterator entry(temporary_folder(), error); entry != fs::directory_iterator();
       entry.increment(error)) {
    const fs::path& path = entry->path();
    const std::string stem = path.stem();
    if (path.extension() != kLockSuffix || !stem.starts_with(prefix) ||
        stem.size() != prefix.size() + kRandomPart.size() || !is_ours(path)) {
      continue;
    }
    const Descriptor lock(open(path.c_str(), O_RDWR | O_NOFOLLOW | O_CLOEXEC));
    if (lock && flock(*lock, LOCK_EX | LOCK_NB) == 0) remove_with_lock(path.parent_path() / stem);
  }
}

}  // namespace skerry::outside
