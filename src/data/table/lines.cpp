#include "data/table/lines.hpp"

#include <fcntl.h>
#include <poll.h>
#include <unistd.h>
#include <utf8proc.h>

#include <algorithm>
#include <cerrno>
#include <cstring>

#include "skerry/core/errors.hpp"

namespace skerry::table {
namespace {

constexpr std::size_t kBlock = std::size_t{1} << 16;
constexpr std::string_view kByteOrderMark = "\xEF\xBB\xBF";

void refuse_other_formats(std::string_view start, const std::string& name) {
  if (start.starts_with("PK\x03\x04") || start.starts_with("\xD0\xCF\x11\xE0")) {
    refuse("{}: this is a workbook (.xlsx, .xls, .ods) or a zip archive; save it as \"CSV UTF-8\"",
           name);
  }
  if (start.starts_with("\x1F\x8B")) refuse("{}: this is a gzip archive; unpack it first", name);
  if (start.starts_with("\x89HDF")) refuse("{}: this is an HDF5 file, not a table", name);
}

bool is_plain_ascii(std::string_view line) {
  unsigned char unusual = 0;
  for (const unsigned char byte : line) unusual |= byte | (byte - 1);  // NUL wraps round
  return unusual < 0x80;
}

bool is_utf8_text(std::string_view line) {
  while (!line.empty()) {
    utf8proc_int32_t letter = 0;
    const auto length = utf8proc_iterate(reinterpret_cast<const utf8proc_uint8_t*>(line.data()),
                                         std::ssize(line), &letter);
    if (length <= 0 || letter == 0) return false;
    line.remove_prefix(length);
  }
  return true;
}

}  // namespace

LineSource::LineSource(const std::string& path, const std::string& encoding)
    : name_(path == "-" ? "standard input" : path), encoding_(encoding) {
  if (!encoding.empty()) {
    converter_ = iconv_open("UTF-8", encoding.c_str());
    if (reinterpret_cast<std::intptr_t>(*converter_) == -1) {
      refuse("--encoding {}: no such encoding; `iconv -l` lists them", encoding);
    }
  }
  file_ = path == "-" ? dup(STDIN_FILENO) : open(path.c_str(), O_RDONLY | O_CLOEXEC);
  if (file_ < 0) {
    const std::string cause = std::strerror(errno);
    if (converter_) iconv_close(*converter_);
    refuse("{}: {}", name_, cause);
  }
}

LineSource::~LineSource() {
  if (converter_) iconv_close(*converter_);
  close(file_);
}

std::optional<std::string_view> LineSource::next() {
  std::size_t end = text_.find('\n', position_);
  while (end == std::string::npos) {
    text_.erase(0, position_);
    position_ = 0;
    const std::size_t searched = text_.size();
    if (searched > kLongestRow) {
      refuse("{}:{}: the line is longer than {} MB", name_, lines_ + 1, kLongestRow >> 20);
    }
    if (before_waiting && !await_bytes(0.0)) before_waiting();
    if (!read_block()) {
      if (text_.empty()) return std::nullopt;
      text_ += '\n';
    }
    end = text_.find('\n', searched);
  }
  auto line = std::string_view(text_).substr(position_, end + 1 - position_);
  position_ = end + 1;
  ++lines_;
  if (!is_plain_ascii(line)) {
    check_text(line);
    if (line.starts_with(kByteOrderMark)) line.remove_prefix(kByteOrderMark.size());
  }
  return line;
}

bool LineSource::has_line() {
  while (!ended_ && text_.find('\n', position_) == std::string::npos &&
         text_.size() - position_ <= kLongestRow) {
    if (!await_bytes(0.0)) return false;
    read_block();
  }
  return true;
}

bool LineSource::await_bytes(double seconds) const {
  pollfd request{file_, POLLIN, 0};
  return ended_ || poll(&request, 1, static_cast<int>(1000 * seconds)) > 0;
}

bool LineSource::read_block() {
  if (ended_) return false;
  const std::size_t kept = bytes_.size();
  bytes_.resize(kept + kBlock);
  ssize_t count = 0;
  do {
    count = read(file_, bytes_.data() + kept, kBlock);
  } while (count < 0 && errno == EINTR);
  if (count < 0) refuse("{}: {}", name_, std::strerror(errno));
  bytes_.resize(kept + count);
  ended_ = count == 0;
  if (lines_ == 0 && text_.empty()) refuse_other_formats(bytes_, name_);

  const std::size_t from = text_.size();
  decode(ended_);
  unify_line_ends(from);
  return !ended_;
}

void LineSource::decode(bool at_end) {
  if (!converter_) {
    text_ += bytes_;
    bytes_.clear();
    return;
  }
  const std::size_t from = text_.size();
  std::size_t unread = bytes_.size();
  std::size_t room = 4 * unread + 16;
  text_.resize(from + room);
  char* in = bytes_.data();
  char* out = text_.data() + from;
  const bool stopped = iconv(*converter_, &in, &unread, &out, &room) == static_cast<size_t>(-1);
  const bool invalid = stopped && (errno == EILSEQ || at_end);
  text_.resize(text_.size() - room);
  bytes_.erase(0, bytes_.size() - unread);
  if (invalid) {
    refuse("{}:{}: the bytes are not {}; give the file's own encoding with {}", name_,
           lines_ + 1 + std::ranges::count(text_, '\n'), encoding_, option_name("encoding"));
  }
}

void LineSource::unify_line_ends(std::size_t from) {
  if (!after_return_ && text_.find('\r', from) == std::string::npos) return;
  char* out = text_.data() + from;
  bool after_return = after_return_;
  for (const char letter : std::string_view(text_).substr(from)) {
    if (letter != '\n' || !after_return) *out++ = letter == '\r' ? '\n' : letter;
    after_return = letter == '\r';
  }
  after_return_ = after_return;
  text_.resize(out - text_.data());
}

void LineSource::check_text(std::string_view line) const {
  if (is_utf8_text(line)) return;
  refuse(
      "{}:{}: the bytes are not UTF-8 text; save the file as \"CSV UTF-8\" or name its encoding, "
      "as in {} {}",
      name_, lines_, option_name("encoding"),
      line.find('\0') == std::string_view::npos ? "windows-1252" : "utf-16");
}

}  // namespace skerry::table
