#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "store/files.hpp"
#include "store/hdf5_seal.hpp"

namespace skerry {

// A thin layer over HDF5's C interface, for one thread at a time. Paths look like "/runs/best".
// T is double, Index, std::uint8_t or std::string (UTF-8).

// Writes a new file, which is sealed (hdf5_seal.hpp) and appears under its name on commit.
class Hdf5Writer {
 public:
  // kWhole is for a file whose datasets each come in one call: texts then have a fixed length, and
  // nothing is chunked.
  enum class Style { kGrowing, kWhole };

  // Sets the root attributes `format`, `format_version` and `skerry_version`.
  Hdf5Writer(const Path& path, const std::string& format, Index format_version,
             Style style = Style::kGrowing);
  ~Hdf5Writer();
  Hdf5Writer(const Hdf5Writer&) = delete;
  Hdf5Writer& operator=(const Hdf5Writer&) = delete;

  // The group is made if need be.
  template <class T>
  void attribute(const std::string& group, const std::string& name, const T& value);

  // Adds to a one-dimensional, chunked dataset; the first call makes it, even with no values.
  template <class T>
  void append(const std::string& path, std::span<const T> values);
  template <class T>
  void append(const std::string& path, const std::vector<T>& values) {
    append(path, std::span<const T>(values));
  }

  // A two-dimensional dataset, given row after row.
  void matrix(const std::string& path, std::span<const double> values, Index rows, Index columns);

  void commit(bool may_replace);

 private:
  std::int64_t checked(std::int64_t result) const;
  void write_whole(const std::string& path, std::int64_t type, std::span<const Index> shape,
                   const void* data);
  std::vector<ByteRange> large_chunks() const;

  Style style_;
  Path target_;
  StagedFile staged_;
  std::int64_t file_;
  std::vector<std::string> checksummed_;  // the datasets whose chunks HDF5 checks
};

// Whatever is missing, damaged or of the wrong type is refused as bad input, naming the file.
class Hdf5Reader {
 public:
  // Refuses a file that is not skerry's, or whose seal is broken.
  explicit Hdf5Reader(const Path& path);
  ~Hdf5Reader();
  Hdf5Reader(const Hdf5Reader&) = delete;
  Hdf5Reader& operator=(const Hdf5Reader&) = delete;

  const Path& path() const { return path_; }
  std::string format() const;
  // Refuses another format, or a version newer than this program's. Returns the version.
  Index expect(const std::string& format, Index newest_version) const;

  bool has(const std::string& path) const;

  template <class T>
  T attribute(const std::string& group, const std::string& name) const;

  std::vector<Index> shape(const std::string& path) const;

  // All values, row after row.
  template <class T>
  std::vector<T> read(const std::string& path) const;
  // Up to `count` values of a one-dimensional dataset, from `first`.
  template <class T>
  std::vector<T> read(const std::string& path, Index first, Index count) const;

 private:
  std::int64_t checked(std::int64_t result, const std::string& what) const;
  template <class T>
  std::vector<T> read_selection(const std::string& path, std::int64_t dataset,
                                std::int64_t selection) const;

  Path path_;
  std::int64_t file_ = -1;
};

}  // namespace skerry
