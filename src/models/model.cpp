#include "models/model.hpp"

#include <algorithm>
#include <cmath>

#include "data/dataset.hpp"
#include "data/statistics.hpp"
#include "models/least_squares.hpp"
#include "skerry/core/errors.hpp"

namespace skerry {

Predictions Model::predict(ConstTile x) const {
  Opinions opinions;
  std::vector<double> weights;
  for (const Member& member : members) {
    opinions.push_back(skerry::predict(member.terms, x));
    weights.push_back(member.weight);
  }
  return with_margins(blend(opinions, weights));
}

Predictions Model::with_margins(Blend blended) const {
  for (double& spread : blended.spreads) spread = margin.at(spread);
  return {std::move(blended.values), std::move(blended.spreads)};
}

bool Model::within_range(std::span<const double> features) const {
  for (std::size_t j = 0; j < features.size(); ++j) {
    if (features[j] < least[j] || features[j] > greatest[j]) return false;
  }
  return true;
}

void Model::survey(const Matrix& x) {
  for (Index j = 0; j < x.rows(); ++j) {
    least.push_back(std::ranges::min(x.row(j)));
    median.push_back(quantile(x.row(j), 0.5));
    greatest.push_back(std::ranges::max(x.row(j)));
  }
  support = Support::of(x);
}

std::uint64_t Model::checksum() const {
  std::uint64_t sum = 0;
  for (const Member& member : members) {
    sum = mix_numbers(sum, {&member.weight, 1});
    for (const Term& term : member.terms) {
      for (const NamedMatrix& array : term.arrays) sum = mix_numbers(sum, array.values.values());
    }
  }
  return sum;
}

void Model::check() const {
  if (lags < 0 || lags > kMostFeatures || features() < 1 || features() > kMostFeatures ||
      std::ssize(least) != features() || median.size() != least.size() ||
      greatest.size() != least.size() || history.size() != lags * (inputs.size() + 1)) {
    refuse("its inputs, lags and ranges disagree");
  }
  if (!std::ranges::is_permutation(table_order, indices(std::ssize(inputs)))) {
    refuse("its order of the inputs does not fit them");
  }
  support.check(features());
  if (members.empty()) refuse("it has no members");
  for (const Member& member : members) {
    if (!(member.weight > 0.0 && member.weight <= 1.0)) refuse("a weight is {}", member.weight);
    for (const Term& term : member.terms) skerry::check(term, features());
  }
}

std::vector<double> sensitivities(const Model& model, const Matrix& x) {
  const std::vector<Index> donors = random_order(x.columns(), 0);
  const std::vector<double> usual = model.predict(x).values;
  const Index columns = std::ssize(model.inputs) + 1;
  std::vector<double> moves;
  for (Index column = 0; column < columns; ++column) {
    Matrix shuffled = x;
    for (Index j = column > 0 ? column - 1 : columns - 1; j < x.rows(); j += columns) {
      for (Index s = 0; s < x.columns(); ++s) shuffled(j, s) = x(j, donors[s]);
    }
    std::vector<double> changes = model.predict(shuffled).values;
    std::ranges::transform(changes, usual, changes.begin(), std::minus());
    moves.push_back(root_mean_square(changes));
  }
  return moves;
}

}  // namespace skerry
