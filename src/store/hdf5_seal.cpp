#include "store/hdf5_seal.hpp"

#include <zlib.h>

#include <algorithm>
#include <cstring>

namespace skerry {
namespace {

// How a file with a superblock of version 2 begins, and where that gives the end of the HDF5 data.
constexpr std::string_view kSuperblock = "\x89HDF\r\n\x1a\n\x02";
constexpr Index kEndOffset = 28;

constexpr Index kBlockBytes = 1 << 18;
constexpr Index kLongestSeal = 1 << 28;  // enough for a file of 4 TB

using Checksum = std::uint32_t;
constexpr Index kChecksumBytes = sizeof(Checksum);
constexpr Index kRangeBytes = sizeof(ByteRange);

std::string_view bytes_of(const std::vector<ByteRange>& ranges) {
  return {reinterpret_cast<const char*>(ranges.data()), ranges.size() * sizeof(ByteRange)};
}

// The list of ranges, then the checksum of that list and of the bytes in the ranges.
Bytes seal_for(const File& file, const std::vector<ByteRange>& ranges) {
  Checksum sum = 0;
  const auto add = [&](std::string_view bytes) {
    sum = crc32_z(sum, reinterpret_cast<const Bytef*>(bytes.data()), bytes.size());
  };
  add(bytes_of(ranges));
  for (const auto [begin, end] : ranges) {
    for (Index at = begin; at < end; at += kBlockBytes) {
      add(file.read(at, std::min(kBlockBytes, end - at)));
    }
  }
  return Bytes(bytes_of(ranges)).append(reinterpret_cast<const char*>(&sum), sizeof sum);
}

}  // namespace

void append_seal(File file, std::vector<ByteRange> skipped) {
  std::ranges::sort(skipped, {}, &ByteRange::begin);
  const Index size = file.size();
  std::vector<ByteRange> ranges{{0, size}};
  for (const auto [begin, end] : skipped) {
    ranges.back().end = begin;
    ranges.push_back({end, size});
  }
  file.write(size, seal_for(file, ranges));
}

bool seal_is_broken(const File& file) {
  Index data_end = 0;
  const Bytes head = file.read(0, kEndOffset + sizeof data_end);
  if (!head.starts_with(kSuperblock) || head.size() < kEndOffset + sizeof data_end) return false;
  std::memcpy(&data_end, &head[kEndOffset], sizeof data_end);
  if (data_end < 0 || data_end >= file.size()) return data_end != file.size();

  const Index length = file.size() - data_end;
  if (length < kRangeBytes + kChecksumBytes || length > kLongestSeal) return true;
  const Bytes seal = file.read(data_end, length);
  std::vector<ByteRange> ranges(seal.size() / kRangeBytes);
  std::memcpy(ranges.data(), seal.data(), ranges.size() * kRangeBytes);
  Index reached = 0;
  for (const auto [begin, end] : ranges) {
    if (begin < reached || end < begin || end > data_end) return true;
    reached = end;
  }
  return seal != seal_for(file, ranges);
}

}  // namespace skerry
