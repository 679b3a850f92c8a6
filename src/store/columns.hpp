#pragma once

#include <variant>

#include "skerry/core/errors.hpp"
#include "store/hdf5.hpp"

namespace skerry {

// A table is a group of equally long columns. Its row is described once, by a function that calls
// cell(name, value) for each column in turn, and the same function serves writing and reading.

inline constexpr Index kBufferedRows = 1 << 15;

// How a cell of type T is stored.
template <class T>
using Stored = std::conditional_t<std::is_same_v<T, bool>, std::uint8_t,
                                  std::conditional_t<std::is_integral_v<T>, Index, T>>;

struct BufferedColumn {
  std::string path;
  std::variant<std::vector<double>, std::vector<Index>, std::vector<std::uint8_t>,
               std::vector<std::string>>
      buffer;
};

class ColumnsWriter {
 public:
  ColumnsWriter(Hdf5Writer& file, std::string group) : file_(file), group_(std::move(group)) {}

  // Makes the columns, so that a table with no rows has them too.
  template <class DescribeRow>
  void define(DescribeRow describe) {
    describe([this]<class T>(std::string_view name, T&) {
      columns_.push_back({fmt::format("{}/{}", group_, name), std::vector<Stored<T>>()});
    });
  }

  template <class DescribeRow>
  void add(DescribeRow describe) {
    BufferedColumn* column = columns_.data();
    describe([&column]<class T>(std::string_view, T& value) {
      std::get<std::vector<Stored<T>>>((column++)->buffer).push_back(value);
    });
    if (++buffered_ == kBufferedRows) flush();
  }

  void flush() {
    for (BufferedColumn& column : columns_) {
      std::visit(
          [&](auto& buffer) {
            file_.append(column.path, buffer);
            buffer.clear();
          },
          column.buffer);
    }
    buffered_ = 0;
  }

 private:
  Hdf5Writer& file_;
  std::string group_;
  std::vector<BufferedColumn> columns_;
  Index buffered_ = 0;
};

class ColumnsReader {
 public:
  // `key` names any one of the columns. A table that the file's version lacks has no rows.
  ColumnsReader(const Hdf5Reader& file, std::string group, const std::string& key,
                bool exists = true)
      : file_(file),
        group_(std::move(group)),
        rows_(exists ? file.shape(group_ + '/' + key).at(0) : 0) {}

  Index left() const { return rows_ - next_; }

  // Reads the next row without moving past it.
  template <class DescribeRow>
  void peek(DescribeRow describe) {
    if (next_ >= rows_) refuse("{} is damaged: {} ends early", file_.path().string(), group_);
    if (next_ >= loaded_) load(describe);
    const BufferedColumn* column = columns_.data();
    describe([&]<class T>(std::string_view, T& value) {
      const auto& buffer = std::get<std::vector<Stored<T>>>((column++)->buffer);
      value = static_cast<T>(buffer[next_ % kBufferedRows]);
    });
  }

  void advance() { ++next_; }

 private:
  template <class DescribeRow>
  void load(DescribeRow describe) {
    const Index count = std::min(kBufferedRows, left());
    columns_.clear();
    describe([&]<class T>(std::string_view name, T&) {
      const std::string path = fmt::format("{}/{}", group_, name);
      auto values = file_.read<Stored<T>>(path, next_, count);
      if (std::ssize(values) < count) {
        refuse("{} is damaged: {} ends early", file_.path().string(), path);
      }
      columns_.push_back({path, std::move(values)});
    });
    loaded_ = next_ + count;
  }

  const Hdf5Reader& file_;
  std::string group_;
  Index rows_;
  Index next_ = 0;
  Index loaded_ = 0;
  std::vector<BufferedColumn> columns_;
};

}  // namespace skerry
