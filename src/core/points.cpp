#include "skerry/core/points.hpp"

#include <algorithm>

#include "skerry/core/archive.hpp"

namespace skerry {

Points::Points(Index dimension, Index size) : dimension_(dimension), stride_(padded(dimension)) {
  resize(size);
}

void Points::resize(Index size) {
  data_.resize(size * stride_ + kLine);
  if (size > size_) std::fill_n(data() + size_ * stride_, kLine, 0.0);  // the former spare line
  size_ = size;
}

void Points::push_back(std::span<const double> coordinates) {
  resize(size_ + 1);
  std::ranges::copy(coordinates, (*this)[size_ - 1].data());
}

void Points::fields(Archive& archive) {
  Index dimension = dimension_;
  archive("dimension", dimension);
  if (dimension != dimension_) {
    data_.clear();
    size_ = 0;
    dimension_ = std::clamp<Index>(dimension, 0, std::numeric_limits<std::int32_t>::max());
    stride_ = padded(dimension_);
  }
  resize(archive.count(size_, stride_ * sizeof(double)));
  archive.raw(data(), size_ * stride_ * sizeof(double));
}

Point::Point(std::span<const double> coordinates) : storage_(std::ssize(coordinates), 0) {
  storage_.push_back(coordinates);
}

void sum_points(PointsView x, Row sum) {
  // Short rows are summed in a register; long ones are streamed through in memory order.
  if (x.dimension() <= 16 * kLine) {
    sum.assign([x](Index j) {
      Pack total(0.0);
      for (Index i = 0; i < x.size(); ++i) total += x[i][j];
      return total;
    });
    return;
  }
  sum.assign([](Index) { return Pack(0.0); });
  for (Index i = 0; i < x.size(); ++i) {
    sum.assign([sum, point = x[i]](Index j) { return sum[j] + point[j]; });
  }
}

void mean_point(PointsView x, Row mean) {
  sum_points(x, mean);
  mean.assign([&](Index j) { return mean[j] / static_cast<double>(x.size()); });
}

}  // namespace skerry
