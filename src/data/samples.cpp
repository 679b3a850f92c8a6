#include "data/samples.hpp"

#include <algorithm>
#include <cmath>

#include "skerry/core/archive.hpp"

namespace skerry {

Samples Samples::pick(std::span<const Index> cases) const {
  return {x.pick_columns(cases), skerry::pick(y, cases), skerry::pick(numbers, cases)};
}

Samples Samples::thinned(Index most) const { return pick(evenly_spaced(size(), most)); }

Samples Samples::thinned_within_range(Index most) const {
  std::vector<Index> cases = evenly_spaced(size(), most);
  for (Index j = 0; j < inputs(); ++j) {
    const std::span<const double> values = x.row(j);
    const auto [least, greatest] = std::ranges::minmax_element(values);
    cases.insert(cases.end(), {least - values.begin(), greatest - values.begin()});
  }
  std::ranges::sort(cases);
  cases.erase(std::unique(cases.begin(), cases.end()), cases.end());
  return pick(cases);
}

void Samples::fields(Archive& archive) {
  archive("x", x);
  archive("y", y);
  archive("numbers", numbers);
}

std::vector<Index> cases_with_gaps(ConstTile x) {
  std::vector<double> marks(x.columns);
  for (Index j = 0; j < x.rows; ++j) {
    for (Index s = 0; s < x.columns; ++s) marks[s] = std::isnan(x(j, s)) ? 1.0 : marks[s];
  }
  std::vector<Index> cases;
  for (Index s = 0; s < x.columns; ++s) {
    if (marks[s] > 0.0) cases.push_back(s);
  }
  return cases;
}

std::vector<Index> evenly_spaced(Index count, Index most) {
  const Index kept = std::min(count, most);
  std::vector<Index> chosen(kept);
  for (Index i = 0; i < kept; ++i) chosen[i] = (2 * i + 1) * count / (2 * kept);
  return chosen;
}

}  // namespace skerry
