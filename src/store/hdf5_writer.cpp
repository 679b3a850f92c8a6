#include <fcntl.h>

#include <algorithm>
#include <cstring>
#include <utility>

#include "core/text.hpp"
#include "skerry/core/errors.hpp"
#include "store/hdf5.hpp"
#include "store/hdf5_handles.hpp"

namespace skerry {
namespace {

constexpr hsize_t kLargestChunkBytes = 1 << 18;
// Smaller chunks are under the seal too: reading them costs less than stepping over them.
constexpr hsize_t kLargeChunkBytes = 1 << 16;
constexpr hsize_t kFletcherBytes = 4;

Handle making_groups() {
  const hid_t links = H5Pcreate(H5P_LINK_CREATE);
  H5Pset_create_intermediate_group(links, 1);
  return Handle(links);
}

// Calls write(type, pointer) with the values as HDF5 wants them in memory.
template <class T, class Write>
void with_memory(std::span<const T> values, Hdf5Writer::Style style, Write write) {
  if constexpr (!std::is_same_v<T, std::string>) {
    write(type_of<T>(), values.data());
  } else if (!std::ranges::all_of(values, is_utf8)) {
    std::vector<std::string> escaped(values.size());
    std::ranges::transform(values, escaped.begin(), escape_bytes);
    with_memory<std::string>(escaped, style, write);
  } else if (style == Hdf5Writer::Style::kWhole) {
    std::size_t length = 1;
    for (const std::string& text : values) length = std::max(length, text.size() + 1);
    std::string padded(length * values.size(), '\0');
    for (std::size_t i = 0; i < values.size(); ++i) values[i].copy(&padded[i * length], length);
    write(type_of<T>(length), padded.data());
  } else {
    std::vector<const char*> texts(values.size());
    std::ranges::transform(values, texts.begin(), [](const auto& text) { return text.c_str(); });
    write(type_of<T>(), texts.data());
  }
}

// The first values set the chunk size, so that a small file stays small.
hid_t create_column(hid_t file, const std::string& path, hid_t type, hsize_t first_count) {
  const hsize_t none = 0;
  const hsize_t unlimited = H5S_UNLIMITED;
  const hsize_t chunk = std::clamp<hsize_t>(first_count, 1, kLargestChunkBytes / H5Tget_size(type));
  const Handle space(H5Screate_simple(1, &none, &unlimited));
  const Handle creation(H5Pcreate(H5P_DATASET_CREATE));
  H5Pset_chunk(creation, 1, &chunk);
  if (H5Tget_class(type) != H5T_STRING) H5Pset_fletcher32(creation);
  H5Pset_obj_track_times(creation, false);
  return H5Dcreate2(file, path.c_str(), type, space, making_groups(), creation, H5P_DEFAULT);
}

// With no chunk cache, data goes straight to the file, and a full disk shows in H5Dwrite.
hid_t open_column(hid_t file, const std::string& path) {
  const Handle access(H5Pcreate(H5P_DATASET_ACCESS));
  H5Pset_chunk_cache(access, 0, 0, 1.0);
  return H5Dopen2(file, path.c_str(), access);
}

}  // namespace

Hdf5Writer::Hdf5Writer(const Path& path, const std::string& format, Index format_version,
                       Style style)
    : style_(style), target_(path), staged_(path) {
  const Handle access(make_file_access());
  // The oldest layout whose headers have checksums.
  H5Pset_libver_bounds(access, H5F_LIBVER_V18, H5F_LIBVER_V18);
  file_ = checked(H5Fcreate(staged_.path().c_str(), H5F_ACC_TRUNC, H5P_DEFAULT, access));
  attribute("/", "format", format);
  attribute("/", "format_version", format_version);
  attribute("/", "skerry_version", std::string(version()));
}

Hdf5Writer::~Hdf5Writer() {
  if (file_ >= 0) H5Fclose(file_);
}

std::int64_t Hdf5Writer::checked(std::int64_t result) const {
  if (result < 0) fail("cannot write {}: {}", target_.string(), std::strerror(errno));
  return result;
}

template <class T>
void Hdf5Writer::attribute(const std::string& group, const std::string& name, const T& value) {
  const Handle holder(
      checked(exists(file_, group)
                  ? H5Oopen(file_, group.c_str(), H5P_DEFAULT)
                  : H5Gcreate2(file_, group.c_str(), making_groups(), H5P_DEFAULT, H5P_DEFAULT)));
  const Handle scalar(H5Screate(H5S_SCALAR));
  with_memory<T>({&value, 1}, style_, [&](hid_t type, const void* data) {
    const Handle made(
        checked(H5Acreate2(holder, name.c_str(), type, scalar, H5P_DEFAULT, H5P_DEFAULT)));
    checked(H5Awrite(made, type, data));
  });
}

template <class T>
void Hdf5Writer::append(const std::string& path, std::span<const T> values) {
  if (style_ == Style::kWhole) {
    return with_memory(values, style_, [&](hid_t type, const void* data) {
      write_whole(path, type, std::array{std::ssize(values)}, data);
    });
  }
  const Handle type = type_of<T>();
  const hsize_t count = values.size();
  if (!exists(file_, path)) {
    checked(H5Dclose(checked(create_column(file_, path, type, count))));
    if (!std::is_same_v<T, std::string>) checksummed_.push_back(path);
  }
  if (count == 0) return;

  const Handle dataset(checked(open_column(file_, path)));
  const hsize_t first = H5Sget_simple_extent_npoints(Handle(H5Dget_space(dataset)));
  const hsize_t length = first + count;
  checked(H5Dset_extent(dataset, &length));
  const Handle in_file(H5Dget_space(dataset));
  H5Sselect_hyperslab(in_file, H5S_SELECT_SET, &first, nullptr, &count, nullptr);
  const Handle in_memory(H5Screate_simple(1, &count, nullptr));
  with_memory(values, style_, [&](hid_t /*type*/, const void* data) {
    checked(H5Dwrite(dataset, type, in_memory, in_file, H5P_DEFAULT, data));
  });
}

void Hdf5Writer::matrix(const std::string& path, std::span<const double> values, Index rows,
                        Index columns) {
  write_whole(path, H5T_NATIVE_DOUBLE, std::array{rows, columns}, values.data());
}

void Hdf5Writer::write_whole(const std::string& path, std::int64_t type,
                             std::span<const Index> shape, const void* data) {
  const std::vector<hsize_t> lengths(shape.begin(), shape.end());
  const Handle space(H5Screate_simple(std::ssize(lengths), lengths.data(), nullptr));
  const Handle dataset(checked(
      H5Dcreate2(file_, path.c_str(), type, space, making_groups(), H5P_DEFAULT, H5P_DEFAULT)));
  if (H5Sget_simple_extent_npoints(space) == 0) return;
  checked(H5Dwrite(dataset, type, H5S_ALL, H5S_ALL, H5P_DEFAULT, data));
  checked(H5Dflush(dataset));
}

// The seal leaves these out, so that opening a large file does not read it all. Their checksums
// stay under it, since a chunk that was wiped to zeros would match a checksum wiped with it.
std::vector<ByteRange> Hdf5Writer::large_chunks() const {
  std::vector<ByteRange> ranges;
  for (const std::string& path : checksummed_) {
    const Handle dataset(checked(open_column(file_, path)));
    const Handle space(H5Dget_space(dataset));
    hsize_t chunks = 0;
    checked(H5Dget_num_chunks(dataset, space, &chunks));
    for (hsize_t i = 0; i < chunks; ++i) {
      haddr_t address = 0;
      hsize_t bytes = 0;
      checked(H5Dget_chunk_info(dataset, space, i, nullptr, nullptr, &address, &bytes));
      if (bytes < kLargeChunkBytes) break;
      ranges.push_back(
          {static_cast<Index>(address), static_cast<Index>(address + bytes - kFletcherBytes)});
    }
  }
  return ranges;
}

void Hdf5Writer::commit(bool may_replace) {
  std::vector<ByteRange> skipped = large_chunks();
  checked(H5Fclose(std::exchange(file_, -1)));
  append_seal(File(staged_.path(), O_RDWR, target_.string()), std::move(skipped));
  staged_.commit(may_replace);
}

template void Hdf5Writer::attribute(const std::string&, const std::string&, const double&);
template void Hdf5Writer::attribute(const std::string&, const std::string&, const Index&);
template void Hdf5Writer::attribute(const std::string&, const std::string&, const std::string&);
template void Hdf5Writer::append(const std::string&, std::span<const double>);
template void Hdf5Writer::append(const std::string&, std::span<const Index>);
template void Hdf5Writer::append(const std::string&, std::span<const std::uint8_t>);
template void Hdf5Writer::append(const std::string&, std::span<const std::string>);

}  // namespace skerry
