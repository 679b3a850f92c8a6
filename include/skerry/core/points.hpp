#pragma once

#include <cassert>
#include <span>
#include <type_traits>
#include <vector>

#include "skerry/core/simd.hpp"

namespace skerry {

class Archive;

// A view of one point. x[j] is a pack of coordinates and x(i) a single one. The lanes beyond the
// dimension hold finite padding, which is zero once the point is clamped to a box.
template <class Number>
class BasicRow {
 public:
  using PackType = std::conditional_t<std::is_const_v<Number>, const Pack, Pack>;

  BasicRow(Number* data, Index dimension) : data_(data), dimension_(dimension) {}
  operator BasicRow<const double>() const { return {data_, dimension_}; }

  Index dimension() const { return dimension_; }
  Index packs() const { return ((dimension_ + kLine - 1) >> 3) * kPacksPerLine; }
  Number* data() const { return data_; }
  std::span<Number> coordinates() const { return {data_, static_cast<std::size_t>(dimension_)}; }

  PackType& operator[](Index j) const { return reinterpret_cast<PackType*>(data_)[j]; }
  Number& operator()(Index i) const { return data_[i]; }

  // Sets every pack j to formula(j).
  template <class Formula>
  [[gnu::always_inline]] void assign(Formula formula) const {
    const BasicRow row = *this;  // a local copy, which the stores cannot alias
    const Index count = packs();
    for (Index j = 0; j < count; ++j) row[j] = formula(j);
  }

  void copy(BasicRow<const double> from) const {
    // The empty asm keeps the loop from becoming a memmove call, which costs more than a short row.
    assign([from](Index j) {
      asm("");
      return from[j];
    });
  }

 private:
  Number* data_;
  Index dimension_;
};

using Row = BasicRow<double>;
using ConstRow = BasicRow<const double>;

// As x(i) = value, but writes a whole pack: reading a pack stalls after a narrower write.
inline void set_coordinate(Row x, Index i, double value) {
  const auto j = static_cast<Index>(static_cast<std::size_t>(i) / kLanes);
  const Mask here = lane_indices() == Pack(static_cast<double>(i - j * kLanes));
  x[j] = xsimd::select(here, Pack(value), x[j]);
}

// A view of consecutive points, `stride()` doubles apart.
class PointsView {
 public:
  PointsView(const double* data, Index dimension, Index size)
      : data_(data), dimension_(dimension), size_(size), stride_(padded(dimension)) {}
  PointsView(ConstRow x) : PointsView(x.data(), x.dimension(), 1) {}
  PointsView(Row x) : PointsView(ConstRow(x)) {}

  Index dimension() const { return dimension_; }
  Index size() const { return size_; }
  Index stride() const { return stride_; }
  const double* data() const { return data_; }

  ConstRow operator[](Index i) const {
    assert(0 <= i && i < size_);
    return {data_ + i * stride_, dimension_};
  }
  PointsView slice(Index first, Index count) const {
    return {data_ + first * stride_, dimension_, count};
  }

 private:
  const double* data_;
  Index dimension_;
  Index size_;
  Index stride_;
};

// Points of one dimension, each aligned and padded to a cache line. New points are zero. One spare
// line follows the last, so a kernel may read a pack that starts one coordinate late.
class Points {
 public:
  Points() = default;
  Points(Index dimension, Index size);

  Index dimension() const { return dimension_; }
  Index size() const { return size_; }
  Index stride() const { return stride_; }
  double* data() { return data_.data(); }
  const double* data() const { return data_.data(); }

  Row operator[](Index i) {
    assert(0 <= i && i < size_);
    return {data() + i * stride_, dimension_};
  }
  ConstRow operator[](Index i) const {
    assert(0 <= i && i < size_);
    return {data() + i * stride_, dimension_};
  }
  operator PointsView() const { return first(size_); }
  PointsView first(Index count) const { return {data(), dimension_, count}; }

  // Keeps the leading points; allocates only beyond the largest size so far.
  void resize(Index size);
  void push_back(std::span<const double> coordinates);

  void fields(Archive& archive);

 private:
  std::vector<double, xsimd::aligned_allocator<double, 64>> data_;
  Index dimension_ = 0;
  Index size_ = 0;
  Index stride_ = 0;
};

// A single point that owns its storage; *point is its row.
class Point {
 public:
  Point() = default;
  explicit Point(Index dimension) : storage_(dimension, 1) {}
  explicit Point(std::span<const double> coordinates);

  Row operator*() { return storage_[0]; }
  ConstRow operator*() const { return storage_[0]; }

  void fields(Archive& archive) { storage_.fields(archive); }

 private:
  Points storage_;
};

// Adds the points up in index order.
void sum_points(PointsView x, Row sum);
void mean_point(PointsView x, Row mean);

}  // namespace skerry
