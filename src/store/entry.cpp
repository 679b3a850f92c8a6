#include "store/entry.hpp"

#include <zlib.h>

#include <cstring>
#include <utility>

namespace skerry {
namespace {

struct Header {
  std::uint32_t checksum;  // of the rest of the header and the payload
  Entry::Kind kind;
  Index run;
  Index island;
  Index length;
};

constexpr Index kHeaderSize = sizeof(Header);

Header header_of(std::string_view bytes) {
  Header header{};
  std::memcpy(&header, bytes.data(), sizeof header);
  return header;
}

std::uint32_t checksum_of(std::string_view entry) {
  entry.remove_prefix(sizeof Header::checksum);
  return crc32_z(0, reinterpret_cast<const Bytef*>(entry.data()), entry.size());
}

}  // namespace

void Entry::append_to(Bytes& out) const {
  const std::size_t start = out.size();
  const Header header{0, kind, run, island, std::ssize(payload)};
  out.append(reinterpret_cast<const char*>(&header), sizeof header).append(payload);
  const std::uint32_t checksum = checksum_of(std::string_view(out).substr(start));
  std::memcpy(&out[start], &checksum, sizeof checksum);
}

Index Entry::encoded_size() const { return kHeaderSize + std::ssize(payload); }

Entry pop_entry(std::string_view& bytes) {
  const Header header = header_of(bytes);
  const Entry entry{header.kind, header.run, header.island,
                    bytes.substr(kHeaderSize, header.length)};
  bytes.remove_prefix(entry.encoded_size());
  return entry;
}

bool scan_entries(const ByteSource& source,
                  const std::function<void(Index, std::string_view)>& visit) {
  // Reading block by block, a damaged length cannot ask for more memory than the file has bytes.
  constexpr Index kBlock = 1 << 20;
  Bytes buffer;
  Index start = 0;
  Index offset = 0;
  const auto have = [&](Index length) {
    while (std::ssize(buffer) - start < length) {
      const Bytes block = source(offset, kBlock);
      if (block.empty()) return false;
      offset += std::ssize(block);
      buffer.erase(0, std::exchange(start, 0)).append(block);
    }
    return true;
  };
  bool damaged = false;
  for (Index skipped = 0; have(kHeaderSize);) {
    const Header header = header_of(std::string_view(buffer).substr(start));
    const bool plausible = header.kind >= Entry::Kind::kStudy &&
                           header.kind <= Entry::Kind::kFinalState && header.length >= 0 &&
                           header.length <= kUnlimited;
    const bool whole = plausible && have(kHeaderSize + header.length);
    const auto entry =
        std::string_view(buffer).substr(start, whole ? kHeaderSize + header.length : 0);
    if (whole && checksum_of(entry) == header.checksum) {
      damaged = std::exchange(skipped, 0) > 0 || damaged;
      visit(offset - std::ssize(buffer) + start, entry);
      start += std::ssize(entry);
    } else {
      damaged = damaged || (skipped == 0 && (whole || !plausible));
      ++skipped;
      ++start;
    }
  }
  return damaged;
}

Path journal_path(const Path& output) { return through_links(output).string() + ".journal"; }

}  // namespace skerry
