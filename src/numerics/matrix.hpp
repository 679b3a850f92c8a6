#pragma once

#include <span>
#include <vector>

#include "skerry/core/points.hpp"

namespace skerry {

// A rectangle within a Matrix or Points. It starts at a column that is a multiple of kLine and ends
// at one, or at the matrix's last, so whole packs may be read and written.
template <class Number>
struct BasicTile {
  Number* data;
  Index rows;
  Index columns;
  Index stride;

  operator BasicTile<const double>() const { return {data, rows, columns, stride}; }

  Number& operator()(Index i, Index j) const { return data[i * stride + j]; }
  Index packs() const { return ceil_div(columns, kLanes); }
  auto* packs(Index i) const {
    using PackType = std::conditional_t<std::is_const_v<Number>, const Pack, Pack>;
    return reinterpret_cast<PackType*>(data + i * stride);
  }

  BasicTile part(Index row, Index column, Index height, Index width) const {
    return {data + row * stride + column, height, width, stride};
  }
  BasicTile band(Index row, Index height) const { return part(row, 0, height, columns); }
  BasicTile strip(Index column, Index width) const { return part(0, column, rows, width); }
};

using Tile = BasicTile<double>;
using ConstTile = BasicTile<const double>;

// A point in each row.
inline Tile tile_of(Points& x) { return {x.data(), x.size(), x.dimension(), x.stride()}; }
inline Tile tile_of(Row x) { return {x.data(), 1, x.dimension(), 0}; }
inline ConstTile tile_of(PointsView x) { return {x.data(), x.size(), x.dimension(), x.stride()}; }

// The two have the same shape.
void copy(ConstTile from, Tile to);

// Rows of numbers, each aligned and padded to whole cache lines. A new matrix is zero.
class Matrix {
 public:
  Matrix() = default;
  Matrix(Index rows, Index columns);
  // `values` holds the rows one after another.
  Matrix(Index rows, Index columns, std::span<const double> values);
  explicit Matrix(std::span<const double> row) : Matrix(1, std::ssize(row), row) {}
  explicit Matrix(PointsView x) : Matrix(x.size(), x.dimension()) { copy(tile_of(x), all()); }
  static Matrix transpose_of(ConstTile tile);

  Index rows() const { return rows_; }
  Index columns() const { return columns_; }

  Tile all() { return {data_.data(), rows_, columns_, stride_}; }
  ConstTile all() const { return {data_.data(), rows_, columns_, stride_}; }
  operator Tile() { return all(); }
  operator ConstTile() const { return all(); }

  double& operator()(Index i, Index j) { return data_[i * stride_ + j]; }
  double operator()(Index i, Index j) const { return data_[i * stride_ + j]; }
  std::span<double> row(Index i) { return {data_.data() + i * stride_, width()}; }
  std::span<const double> row(Index i) const { return {data_.data() + i * stride_, width()}; }
  Pack* packs(Index i) { return all().packs(i); }
  const Pack* packs(Index i) const { return all().packs(i); }
  Index packs() const { return ceil_div(columns_, kLanes); }

  Matrix pick_columns(std::span<const Index> chosen) const;
  // The rows one after another, without padding.
  std::vector<double> values() const;

  void fields(Archive& archive);

 private:
  std::size_t width() const { return static_cast<std::size_t>(columns_); }

  std::vector<double, xsimd::aligned_allocator<double, 64>> data_;
  Index rows_ = 0;
  Index columns_ = 0;
  Index stride_ = 0;
};

}  // namespace skerry
