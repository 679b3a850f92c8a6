#include "core/known_points.hpp"

#include <algorithm>

#include "skerry/core/evaluator.hpp"

namespace skerry {
namespace {

constexpr Index kMostTold = 4000;

std::string_view bytes_of(std::span<const double> x) {
  return {reinterpret_cast<const char*>(x.data()), x.size_bytes()};
}

}  // namespace

KnownPoints::KnownPoints(const Problem& problem, Points points, std::vector<double> outputs)
    : points_(std::move(points)), outputs_(std::move(outputs)), width_(problem.width()) {
  places_.reserve(points_.size());
  for (Index i = 0; i < points_.size(); ++i) {
    scores_.push_back(score_outputs(problem, &outputs_[i * width_]));
    Index& place = places_.try_emplace(bytes_of(point(i).coordinates()), i).first->second;
    if (scores_[place].failed()) place = i;
    if (problem.noisy) best_.push_back(i);
  }
  if (!problem.noisy) {
    for (const auto& [bytes, place] : places_) best_.push_back(place);
  }
  const auto better = [this](Index a, Index b) {
    return scores_[a] < scores_[b] || (!(scores_[b] < scores_[a]) && a < b);
  };
  const Index told = std::min(kMostTold, std::ssize(best_));
  std::ranges::partial_sort(best_, best_.begin() + told, better);
  best_.resize(told);
}

std::span<const double> KnownPoints::find(std::span<const double> x) const {
  const auto found = places_.find(bytes_of(x));
  return found == places_.end() ? std::span<const double>() : outputs(found->second);
}

}  // namespace skerry
