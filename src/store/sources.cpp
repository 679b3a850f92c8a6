#include "store/sources.hpp"

#include <zlib.h>

#include <fstream>
#include <map>

#include "core/text.hpp"
#include "skerry/core/errors.hpp"

namespace skerry {
namespace {

namespace fs = std::filesystem;

std::string checksum_of(const Path& path) {
  std::ifstream stream(path, std::ios::binary);
  if (!stream) return "unreadable";
  std::vector<char> block(1 << 16);
  uLong sum = 0;
  while (stream.read(block.data(), std::ssize(block)).gcount() > 0) {
    sum = crc32_z(sum, reinterpret_cast<const Bytef*>(block.data()), stream.gcount());
  }
  return fmt::format("{:08x}", sum);
}

std::map<std::string, std::string> by_name(std::string_view text) {
  std::map<std::string, std::string> checksums;
  for (const std::string& line : split(text, '\n')) {
    const std::size_t space = line.find(' ');
    if (space != std::string::npos) checksums[line.substr(space + 1)] = line.substr(0, space);
  }
  return checksums;
}

fs::file_time_type modified(const Path& path) {
  std::error_code absent;
  return fs::last_write_time(path, absent);
}

}  // namespace

Sources::Sources(const std::vector<SourceFile>& files, std::string_view stored) {
  const auto before = by_name(stored);
  for (const SourceFile& file : files) {
    std::error_code absent;
    const bool kept =
        before.empty() ? fs::is_regular_file(file.name, absent) : before.contains(file.name);
    if (kept) files_.push_back({file, checksum_of(file.name), modified(file.name)});
  }
}

std::string Sources::text() const {
  std::string text;
  for (const Checked& source : files_) text += source.checksum + ' ' + source.file.name + '\n';
  return text;
}

bool Sources::drop_written() {
  return std::erase_if(files_, [](const Checked& source) {
           return source.file.may_be_written && modified(source.file.name) != source.modified;
         }) > 0;
}

std::optional<std::string> first_edited(std::string_view before, std::string_view after) {
  const auto checksums = by_name(after);
  for (const auto& [name, checksum] : by_name(before)) {
    const auto found = checksums.find(name);
    if (found != checksums.end() && found->second != checksum) return name;
  }
  return std::nullopt;
}

}  // namespace skerry
