#include "numerics/matrix.hpp"

#include <sys/mman.h>

#include <Eigen/Core>
#include <algorithm>
#include <memory>

#include "skerry/core/archive.hpp"

namespace skerry {
namespace {

// An odd number of cache lines, so that walking down a column uses every set of the cache.
Index stride_for(Index columns) {
  const Index lines = ceil_div(columns, kLine);
  return (lines > 4 ? lines | 1 : lines) * kLine;
}

// Huge pages spare a large matrix most of its page faults and address look-ups.
void prefer_huge_pages(void* start, std::size_t bytes) {
  constexpr std::size_t kHugePage = std::size_t{2} << 20;
  if (std::align(kHugePage, kHugePage, start, bytes) == nullptr) return;
  madvise(start, bytes / kHugePage * kHugePage, MADV_HUGEPAGE);
}

}  // namespace

Matrix::Matrix(Index rows, Index columns)
    : rows_(rows), columns_(columns), stride_(stride_for(columns)) {
  data_.reserve(rows * stride_);
  prefer_huge_pages(data_.data(), data_.capacity() * sizeof(double));
  data_.resize(rows * stride_);
}

Matrix::Matrix(Index rows, Index columns, std::span<const double> values) : Matrix(rows, columns) {
  copy({values.data(), rows, columns, columns}, all());
}

Matrix Matrix::pick_columns(std::span<const Index> chosen) const {
  Matrix picked(rows_, std::ssize(chosen));
  for (Index i = 0; i < rows_; ++i) {
    for (Index j = 0; j < picked.columns_; ++j) picked(i, j) = (*this)(i, chosen[j]);
  }
  return picked;
}

Matrix Matrix::transpose_of(ConstTile tile) {
  Matrix result(tile.columns, tile.rows);
  using Eigen::MatrixXd, Eigen::OuterStride;
  MatrixXd::Map(result.all().data, tile.rows, tile.columns, OuterStride<>(result.stride_)) =
      MatrixXd::Map(tile.data, tile.columns, tile.rows, OuterStride<>(tile.stride)).transpose();
  return result;
}

std::vector<double> Matrix::values() const {
  std::vector<double> flat(rows_ * columns_);
  copy(all(), {flat.data(), rows_, columns_, columns_});
  return flat;
}

void Matrix::fields(Archive& archive) {
  std::vector<double> flat = values();
  archive("rows", rows_);
  archive("columns", columns_);
  archive("values", flat);
  if (archive.loading()) *this = Matrix(rows_, columns_, flat);
}

void copy(ConstTile from, Tile to) {
  for (Index i = 0; i < from.rows; ++i) {
    std::copy_n(from.data + i * from.stride, from.columns, to.data + i * to.stride);
  }
}

}  // namespace skerry
