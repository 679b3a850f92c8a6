#include "skerry/core/archive.hpp"

#include <algorithm>
#include <cstring>

#include "skerry/core/errors.hpp"

namespace skerry {

void Archive::raw(void* data, std::size_t bytes) {
  if (bytes == 0) return;
  if (!loading()) {
    out_->append(static_cast<const char*>(data), bytes);
    return;
  }
  if (bytes > in_.size()) refuse("saved state is cut short");
  std::memcpy(data, in_.data(), bytes);
  in_.remove_prefix(bytes);
}

Index Archive::count(Index items, std::size_t least_bytes_each) {
  raw(&items, sizeof items);
  if (loading() && (items < 0 || (least_bytes_each > 0 && items > in_.size() / least_bytes_each))) {
    refuse("saved state is cut short");
  }
  return items;
}

bool Archive::comes_next(std::string_view name) const {
  return in_.starts_with(name) && in_.substr(name.size()).starts_with('=');
}

void Archive::skip_to(std::string_view name) {
  if (!loading() || comes_next(name)) return;
  in_.remove_prefix(std::min(in_.size(), in_.rfind(std::string(name) + '=')));
}

void Archive::label(std::string_view name) {
  if (!loading()) {
    out_->append(name).push_back('=');
    return;
  }
  if (!comes_next(name)) {
    refuse("saved state lacks the field \"{}\"", name);
  }
  in_.remove_prefix(name.size() + 1);
}

}  // namespace skerry
