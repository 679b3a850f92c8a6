#include "algorithms/model/feature_space.hpp"

namespace skerry {
namespace {

constexpr double kWordHeight = 0.35;  // two words are half a width apart

}  // namespace

FeatureSpace::FeatureSpace(const Space& space) {
  const Index dimension = space.box().dimension();
  for (Index k = 0; k < dimension; ++k) {
    if (!space.unordered(k)) coordinates_.push_back(k);
  }
  ordered_ = size();
  words_.resize(ordered_);
  for (Index k = 0; k < dimension; ++k) {
    for (Index level = 0; space.unordered(k) && level < space.levels(k); ++level) {
      coordinates_.push_back(k);
      words_.push_back(space.position_of(k, static_cast<double>(level)));
    }
  }
}

Matrix FeatureSpace::features(const Box& box, ConstRow centre, PointsView x) const {
  Matrix features(size(), x.size());
  for (Index e = 0; e < size(); ++e) {
    const Index k = coordinates_[e];
    const auto feature = [&](double value) {
      if (e < ordered_) return (value - centre(k)) * box.inverse_width()(k);
      return (value == words_[e] ? kWordHeight : 0.0) -
             (centre(k) == words_[e] ? kWordHeight : 0.0);
    };
    for (Index i = 0; i < x.size(); ++i) features(e, i) = feature(x[i](k));
  }
  return features;
}

}  // namespace skerry
