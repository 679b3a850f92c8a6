#pragma once

#include <vector>

#include "store/files.hpp"

namespace skerry {

// HDF5 has no checksum for texts or for the index of a dataset's chunks, and may crash on damage to
// either. So a seal follows the end of the HDF5 data: a list of byte ranges and their CRC-32.
// libhdf5 ignores it when reading and cuts it off when writing, so a file that a user has edited or
// repacked is simply unsealed. docs/file-formats.md has the layout.

struct ByteRange {
  Index begin;
  Index end;
};

// Seals a closed file, but for ranges that HDF5 itself checks when it reads them.
void append_seal(File file, std::vector<ByteRange> skipped);

// False, too, for a file that has no seal.
bool seal_is_broken(const File& file);

}  // namespace skerry
