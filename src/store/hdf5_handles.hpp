#pragma once

#include <hdf5.h>

#include <string>
#include <type_traits>

#include "skerry/core/types.hpp"

namespace skerry {

// Owns any HDF5 identifier.
class Handle {
 public:
  explicit Handle(hid_t id) : id_(id) {}
  ~Handle() {
    if (id_ >= 0) H5Idec_ref(id_);
  }
  Handle(const Handle&) = delete;
  Handle& operator=(const Handle&) = delete;

  operator hid_t() const { return id_; }

 private:
  hid_t id_;
};

// Also sets the library up; it is the first HDF5 call of both the reader and the writer.
inline hid_t make_file_access() {
  // HDF5's exit handler crashes after a failed close, as on a full disk.
  H5dont_atexit();
  H5Eset_auto2(H5E_DEFAULT, nullptr, nullptr);
  const hid_t access = H5Pcreate(H5P_FILE_ACCESS);
  // Files are only ever renamed into place, so locks add nothing, and some file systems lack them.
  H5Pset_file_locking(access, false, true);
  return access;
}

// `length` is that of a text, in bytes.
template <class T>
Handle type_of([[maybe_unused]] std::size_t length = H5T_VARIABLE) {
  if constexpr (std::is_same_v<T, std::string>) {
    const hid_t text = H5Tcopy(H5T_C_S1);
    H5Tset_size(text, length);
    H5Tset_cset(text, H5T_CSET_UTF8);
    return Handle(text);
  } else if constexpr (std::is_same_v<T, double>) {
    return Handle(H5Tcopy(H5T_NATIVE_DOUBLE));
  } else {
    return Handle(H5Tcopy(std::is_same_v<T, Index> ? H5T_NATIVE_INT64 : H5T_NATIVE_UINT8));
  }
}

// H5Lexists fails, rather than answers, when a group on the way is missing.
inline bool exists(hid_t file, const std::string& path) {
  return path == "/" || H5Lexists(file, path.c_str(), H5P_DEFAULT) > 0;
}

}  // namespace skerry
