#include "problems/bbob/matrix.hpp"

#include <algorithm>

namespace skerry::bbob {

Matrix::Matrix(PointsView columns) : panels_(columns.size() * kLine, columns.stride() / kLine) {
  for (Index line = 0; line < panels_.size(); ++line) {
    for (Index k = 0; k < columns.size(); ++k) {
      std::copy_n(&columns[k](line * kLine), kLine, &panels_[line](k * kLine));
    }
  }
}

template <Index kCount>
void Matrix::apply_line(Index line, PointsView x, Index first, Points& images) const {
  const ConstRow panel = panels_[line];
  std::array<Pack, kCount * kPacksPerLine> sums;
  sums.fill(Pack(0.0));
  for (Index k = 0; k < x.dimension(); ++k) {
    for (Index s = 0; s < std::ssize(sums); ++s) {
      const Pack factor(x[first + s / kPacksPerLine](k));
      sums[s] = xsimd::fma(panel[k * kPacksPerLine + s % kPacksPerLine], factor, sums[s]);
    }
  }
  for (Index s = 0; s < std::ssize(sums); ++s) {
    images[first + s / kPacksPerLine][line * kPacksPerLine + s % kPacksPerLine] = sums[s];
  }
}

void Matrix::apply(PointsView x, Points& images) const {
  for (Index line = 0; line < panels_.size(); ++line) {
    Index i = 0;
    // Eight independent chains keep the multiply-add units busy.
    for (; i + kLanes <= x.size(); i += kLanes) apply_line<kLanes>(line, x, i, images);
    for (; i < x.size(); ++i) apply_line<1>(line, x, i, images);
  }
}

Points Matrix::operator*(PointsView x) const {
  Points images(x.dimension(), x.size());
  apply(x, images);
  return images;
}

}  // namespace skerry::bbob
