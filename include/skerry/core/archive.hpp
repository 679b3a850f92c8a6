#pragma once

#include <string>
#include <string_view>
#include <type_traits>
#include <vector>

#include "skerry/core/types.hpp"

namespace skerry {

class Archive;

template <class T>
concept HasFields = requires(T& object, Archive& archive) {
  object.fields(archive);
};

// Saves or loads named fields, so that a class lists its state once, in `fields(Archive&)`.
// A field is a plain value without padding, a string, a vector, or an object with fields.
// The names and their order are part of the checkpoint format.
class Archive {
 public:
  static Archive saving_to(Bytes& out) { return {&out, {}}; }
  static Archive loading_from(std::string_view in) { return {nullptr, in}; }

  bool loading() const { return out_ == nullptr; }

  template <class T>
  void operator()(std::string_view name, T& value) {
    label(name);
    transfer(value);
  }

  // A field that was added after a release. Loading older state leaves its value as it is.
  template <class T>
  void optional(std::string_view name, T& value) {
    if (!loading() || comes_next(name)) (*this)(name, value);
  }

  // On loading.
  bool comes_next(std::string_view name) const;
  // Passes over fields that an earlier release saved, up to the last field with this name.
  void skip_to(std::string_view name);

  // For what is never stored, such as a message.
  template <class... T>
  void unnamed(T&... values) {
    (transfer(values), ...);
  }

  // Raw memory whose size both sides already agree on.
  void raw(void* data, std::size_t bytes);

  // A number of items that follow. On loading, one that the remaining bytes cannot hold is refused.
  Index count(Index items, std::size_t least_bytes_each);

 private:
  Archive(Bytes* out, std::string_view in) : out_(out), in_(in) {}

  void label(std::string_view name);

  template <class T>
  void transfer(T& value) {
    if constexpr (HasFields<T>) {
      value.fields(*this);
    } else if constexpr (std::is_trivially_copyable_v<T>) {
      raw(&value, sizeof value);
    } else if constexpr (std::is_trivially_copyable_v<typename T::value_type> &&
                         !HasFields<typename T::value_type>) {
      value.resize(count(std::ssize(value), sizeof value[0]));
      raw(value.data(), value.size() * sizeof value[0]);
    } else {
      value.resize(count(std::ssize(value), 1));
      for (auto& item : value) transfer(item);
    }
  }

  Bytes* out_;
  std::string_view in_;
};

template <class T>
Bytes to_bytes(const T& object) {
  Bytes bytes;
  Archive::saving_to(bytes)("", const_cast<T&>(object));  // saving only reads
  return bytes;
}

template <class T>
void load_bytes(std::string_view bytes, T& object) {
  Archive::loading_from(bytes)("", object);
}

template <class T>
T from_bytes(std::string_view bytes) {
  T object{};
  load_bytes(bytes, object);
  return object;
}

}  // namespace skerry
