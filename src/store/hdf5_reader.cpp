#include <fcntl.h>
#include <unistd.h>

#include <algorithm>
#include <cstring>

#include "skerry/core/errors.hpp"
#include "store/hdf5.hpp"
#include "store/hdf5_handles.hpp"

namespace skerry {
namespace {

// No dataset of ours is compressed, but a user may have repacked the file.
constexpr std::uintmax_t kMostValuesPerFileByte = 1000;

// Fills `values` through read(type, pointer).
template <class T, class Read>
herr_t into_memory(std::vector<T>& values, [[maybe_unused]] hid_t stored_type, Read read) {
  if constexpr (std::is_same_v<T, std::string>) {
    if (H5Tget_class(stored_type) == H5T_STRING && H5Tis_variable_str(stored_type) == 0) {
      const std::size_t length = H5Tget_size(stored_type);
      std::string padded(length * values.size(), '\0');
      const herr_t status = read(stored_type, padded.data());
      for (std::size_t i = 0; i < values.size(); ++i) {
        values[i].assign(&padded[i * length], strnlen(&padded[i * length], length));
      }
      return status;
    }
    std::vector<char*> texts(values.size(), nullptr);
    const herr_t status = read(type_of<T>(), texts.data());
    for (std::size_t i = 0; status >= 0 && i < texts.size(); ++i) {
      if (texts[i] != nullptr) values[i] = texts[i];
      H5free_memory(texts[i]);
    }
    return status;
  } else {
    return read(type_of<T>(), values.data());
  }
}

}  // namespace

Hdf5Reader::Hdf5Reader(const Path& path) : path_(path) {
  if (access(path.c_str(), R_OK) != 0) {
    refuse("cannot read {}: {}", path.string(), std::strerror(errno));
  }
  const Handle file_access(make_file_access());
  if (!std::filesystem::is_regular_file(path) || H5Fis_hdf5(path.c_str()) <= 0) {
    refuse("{} is not a skerry file: it is not HDF5", path.string());
  }
  if (!seal_is_broken(File(path, O_RDONLY))) {
    file_ = H5Fopen(path.c_str(), H5F_ACC_RDONLY, file_access);
  }
  if (file_ < 0) refuse("{} is cut short or damaged", path.string());
  if (H5Aexists(file_, "format") <= 0 || H5Aexists(file_, "format_version") <= 0) {
    H5Fclose(file_);
    refuse("{} is an HDF5 file, but not one of skerry's", path.string());
  }
}

Hdf5Reader::~Hdf5Reader() { H5Fclose(file_); }

std::int64_t Hdf5Reader::checked(std::int64_t result, const std::string& what) const {
  if (result < 0) refuse("{} is damaged: cannot read {}", path_.string(), what);
  return result;
}

std::string Hdf5Reader::format() const { return attribute<std::string>("/", "format"); }

Index Hdf5Reader::expect(const std::string& wanted, Index newest_version) const {
  if (format() != wanted) {
    refuse("{} has the format \"{}\", not \"{}\"", path_.string(), format(), wanted);
  }
  const auto found = attribute<Index>("/", "format_version");
  if (found > newest_version) {
    refuse("{} has format_version {}, but this skerry reads up to {}; upgrade skerry",
           path_.string(), found, newest_version);
  }
  return found;
}

bool Hdf5Reader::has(const std::string& path) const { return exists(file_, path); }

template <class T>
T Hdf5Reader::attribute(const std::string& group, const std::string& name) const {
  const Handle found(
      checked(H5Aopen_by_name(file_, group.c_str(), name.c_str(), H5P_DEFAULT, H5P_DEFAULT), name));
  checked(H5Sget_simple_extent_npoints(Handle(H5Aget_space(found))) == 1 ? 0 : -1, name);
  std::vector<T> value(1);
  checked(into_memory(value, Handle(H5Aget_type(found)),
                      [&](hid_t type, void* data) { return H5Aread(found, type, data); }),
          name);
  return value[0];
}

std::vector<Index> Hdf5Reader::shape(const std::string& path) const {
  const Handle dataset(checked(H5Dopen2(file_, path.c_str(), H5P_DEFAULT), path));
  const Handle space(H5Dget_space(dataset));
  std::vector<hsize_t> lengths(checked(H5Sget_simple_extent_ndims(space), path));
  H5Sget_simple_extent_dims(space, lengths.data(), nullptr);
  return {lengths.begin(), lengths.end()};
}

template <class T>
std::vector<T> Hdf5Reader::read_selection(const std::string& path, std::int64_t dataset,
                                          std::int64_t selection) const {
  const hsize_t count = checked(H5Sget_select_npoints(selection), path);
  hsize_t file_size = 0;
  H5Fget_filesize(file_, &file_size);
  checked(count / kMostValuesPerFileByte <= file_size ? 0 : -1, path);
  std::vector<T> values(count);
  if (count == 0) return values;
  const Handle in_memory(H5Screate_simple(1, &count, nullptr));
  const auto read = [&](hid_t type, void* data) {
    return H5Dread(dataset, type, in_memory, selection, H5P_DEFAULT, data);
  };
  checked(into_memory(values, Handle(H5Dget_type(dataset)), read), path);
  return values;
}

template <class T>
std::vector<T> Hdf5Reader::read(const std::string& path) const {
  const Handle dataset(checked(H5Dopen2(file_, path.c_str(), H5P_DEFAULT), path));
  return read_selection<T>(path, dataset, Handle(H5Dget_space(dataset)));
}

template <class T>
std::vector<T> Hdf5Reader::read(const std::string& path, Index first, Index count) const {
  const std::vector<Index> lengths = shape(path);
  checked(lengths.size() == 1 ? 0 : -1, path);
  if (first >= lengths[0]) return {};
  const hsize_t start = first;
  const hsize_t taken = std::min(count, lengths[0] - first);
  const Handle dataset(H5Dopen2(file_, path.c_str(), H5P_DEFAULT));
  const Handle selection(H5Dget_space(dataset));
  H5Sselect_hyperslab(selection, H5S_SELECT_SET, &start, nullptr, &taken, nullptr);
  return read_selection<T>(path, dataset, selection);
}

template double Hdf5Reader::attribute(const std::string&, const std::string&) const;
template Index Hdf5Reader::attribute(const std::string&, const std::string&) const;
template std::string Hdf5Reader::attribute(const std::string&, const std::string&) const;
template std::vector<double> Hdf5Reader::read(const std::string&) const;
template std::vector<Index> Hdf5Reader::read(const std::string&) const;
template std::vector<std::uint8_t> Hdf5Reader::read(const std::string&) const;
template std::vector<std::string> Hdf5Reader::read(const std::string&) const;
template std::vector<double> Hdf5Reader::read(const std::string&, Index, Index) const;
template std::vector<Index> Hdf5Reader::read(const std::string&, Index, Index) const;
template std::vector<std::uint8_t> Hdf5Reader::read(const std::string&, Index, Index) const;
template std::vector<std::string> Hdf5Reader::read(const std::string&, Index, Index) const;

}  // namespace skerry
