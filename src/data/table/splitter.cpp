#include "data/table/splitter.hpp"

#include <algorithm>
#include <cstring>
#include <new>

namespace skerry::table {

Splitter::Splitter(char separator) : separator_(separator) {
  csv_init(&parser_, CSV_REPALL_NL | CSV_EMPTY_IS_NULL);
  csv_set_delim(&parser_, separator);
  csv_set_blk_size(&parser_, std::size_t{1} << 16);
}

bool Splitter::feed(std::string_view line) {
  if (row_ended_) {
    row_ended_ = false;
    used_ = fed_ = 0;
    ends_.clear();
  }
  if (separator_ == kSpaces) {
    spaced_ = line;
    std::ranges::replace(spaced_, '\t', ' ');
    line = spaced_;
  }
  // Room is made here because the callbacks must not throw through the C library.
  fed_ += line.size();
  if (texts_.size() < fed_) texts_.resize(2 * fed_);
  ends_.reserve(kMostColumns + 1);
  if (csv_parse(&parser_, line.data(), line.size(), take_cell, take_row, this) != line.size()) {
    throw std::bad_alloc();
  }
  if (!row_ended_) return false;

  cells_.resize(ends_.size());
  std::size_t start = 0;
  for (std::size_t i = 0; i < ends_.size(); ++i) {
    cells_[i] = {texts_.data() + start, ends_[i] - start};
    start = ends_[i];
  }
  return true;
}

void Splitter::take_cell(void* text, std::size_t size, void* self) {
  auto& splitter = *static_cast<Splitter*>(self);
  if (text == nullptr && splitter.separator_ == kSpaces) return;
  if (splitter.ends_.size() > kMostColumns) return;
  if (text != nullptr) std::memcpy(splitter.texts_.data() + splitter.used_, text, size);
  splitter.used_ += size;
  splitter.ends_.push_back(splitter.used_);
}

void Splitter::take_row(int, void* self) { static_cast<Splitter*>(self)->row_ended_ = true; }

}  // namespace skerry::table
