#pragma once

#include "numerics/dense.hpp"

namespace skerry::bbob {

// Sets the leading `images`, and their padding, to a matrix times each point. Each row of `columns`
// is a column of that matrix.
inline void multiply(const Matrix& columns, PointsView x, Points& images) {
  dense::multiply_unblocked(tile_of(images).part(0, 0, x.size(), x.stride()), 0.0,
                            dense::Left::plain(tile_of(x)), columns);
}

// A few points on their way through a function's transformations. Each stage runs over them all,
// so that their long chains of logarithms and exponentials overlap. Padding may hold anything.
class Block {
 public:
  explicit Block(Index dimension)
      : buffers_{Points(dimension, capacity(dimension)), Points(dimension, capacity(dimension))},
        z_(buffers_[0]),
        values_(capacity(dimension)) {}

  static Index capacity(Index dimension) { return dimension <= 2048 ? 16 : 1; }

  void load(PointsView x) { z_ = x; }
  double value_of(Index i) const { return (*values_)(i); }

  Index dimension() const { return z_.dimension(); }
  // i / (D - 1) for the coordinates i of pack j.
  Pack ramp(Index j) const {
    return lane_indices(j) * (1.0 / static_cast<double>(dimension() - 1));
  }

  // Replaces each point z by what write(z, image) leaves in the image.
  template <class Write>
  [[gnu::flatten]] Block& transform(Write write) {
    const PointsView z = z_;
    Points& images = advance();
    for (Index i = 0; i < z.size(); ++i) write(z[i], images[i]);
    return *this;
  }

  // Replaces each pack j by formula(pack, j).
  template <class Formula>
  Block& map(Formula formula) {
    return transform([formula](ConstRow z, Row image) {
      image.assign([&](Index j) { return formula(z[j], j); });
    });
  }

  // As map, for a formula cut into short stages, which the processor overlaps far better than one
  // long chain. Each is stage(pack, what the stage before gave, j).
  template <class... Stage>
  [[gnu::flatten]] Block& map_in_stages(Stage... stages) {
    const PointsView z = z_;
    Points& images = advance();
    const auto pass = [&](auto stage) {
      for (Index i = 0; i < z.size(); ++i) {
        const Row image = images[i];
        image.assign([&](Index j) { return stage(z[i][j], image[j], j); });
      }
    };
    (pass(stages), ...);
    return *this;
  }

  Block& minus(const Point& origin) {
    return map([o = *origin](Pack z, Index j) { return z - o[j]; });
  }

  Block& scale(const Point& factors) {
    return map([a = *factors](Pack z, Index j) { return z * a[j]; });
  }

  Block& times(const Matrix& columns) {
    const PointsView z = z_;
    multiply(columns, z, advance());
    return *this;
  }

  // Sets each point's value to formula(z, its value so far).
  template <class Formula>
  [[gnu::flatten]] Block& update(Formula formula) {
    for (Index i = 0; i < z_.size(); ++i) (*values_)(i) = formula(z_[i], (*values_)(i));
    return *this;
  }

  template <class Formula>
  Block& value(Formula formula) {
    return update([formula](ConstRow z, double) { return formula(z); });
  }

  // Replaces each pack of values by formula(pack).
  template <class Formula>
  [[gnu::flatten]] void map_values(Formula formula) {
    for (Index j = 0; j * kLanes < z_.size(); ++j) (*values_)[j] = formula((*values_)[j]);
  }

 private:
  Points& advance() {
    Points& spare = buffers_[z_.data() == buffers_[0].data() ? 1 : 0];
    z_ = spare.first(z_.size());
    return spare;
  }

  std::array<Points, 2> buffers_;
  PointsView z_;
  Point values_;  // a coordinate for each point
};

}  // namespace skerry::bbob
