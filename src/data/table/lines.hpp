#pragma once

#include <iconv.h>

#include <functional>
#include <optional>
#include <string>
#include <string_view>

#include "skerry/core/types.hpp"

namespace skerry::table {

inline constexpr std::size_t kLongestRow = std::size_t{4} << 20;  // bytes

// The lines of a file or pipe as valid UTF-8, whichever line ends it has.
class LineSource {
 public:
  LineSource(const std::string& path, const std::string& encoding);
  LineSource(const LineSource&) = delete;
  LineSource& operator=(const LineSource&) = delete;
  ~LineSource();

  const std::string& name() const { return name_; }
  // The next line with a "\n" at its end, valid until the next call.
  std::optional<std::string_view> next();
  // Whether next() would return without waiting for a pipe's writer.
  bool has_line();
  // Whether bytes, or the end, have come within this time.
  bool await_bytes(double seconds) const;

  std::function<void()> before_waiting;

 private:
  bool read_block();
  void decode(bool at_end);
  void unify_line_ends(std::size_t from);
  void check_text(std::string_view line) const;

  std::string name_;
  std::string encoding_;
  std::optional<iconv_t> converter_;
  int file_ = 0;
  std::string bytes_;  // read but not yet decoded
  std::string text_;
  std::size_t position_ = 0;
  Index lines_ = 0;
  bool after_return_ = false;
  bool ended_ = false;
};

}  // namespace skerry::table
