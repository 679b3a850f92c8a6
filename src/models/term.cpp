#include "models/term.hpp"

#include <algorithm>
#include <cmath>

#include "models/experts.hpp"
#include "models/kernel.hpp"
#include "models/layer.hpp"
#include "models/perceptron.hpp"
#include "models/trees.hpp"
#include "skerry/core/archive.hpp"
#include "skerry/core/errors.hpp"

namespace skerry {
namespace {

struct Kind {
  std::string_view name;
  void (*check)(const Term& term, Index inputs);
  void (*predict)(const Term& term, ConstTile x, Tile out);
};

const Kind& kind_of(const Term& term) {
  static constexpr std::array<Kind, 5> kKinds{
      {{"layer", check_layer, predict_layer},
       {"kernel", check_kernel, predict_kernel},
       {"experts", check_experts, predict_experts},
       {"trees", check_trees, predict_trees},
       {"perceptron", check_perceptron, predict_perceptron}}};
  const auto found = std::ranges::find(kKinds, term.kind, &Kind::name);
  if (found == kKinds.end()) refuse("a term is of the unknown kind \"{}\"", term.kind);
  return *found;
}

}  // namespace

void NamedMatrix::fields(Archive& archive) {
  archive("name", name);
  archive("values", values);
}

void Term::fields(Archive& archive) {
  archive("kind", kind);
  archive("arrays", arrays);
}

bool Term::has(std::string_view name) const {
  return std::ranges::count(arrays, name, &NamedMatrix::name) > 0;
}

const Matrix& Term::operator[](std::string_view name) const {
  const auto found = std::ranges::find(arrays, name, &NamedMatrix::name);
  if (found == arrays.end()) refuse("a {} term lacks its \"{}\"", kind, name);
  return found->values;
}

const Matrix& Term::shaped(std::string_view name, Index rows, Index columns) const {
  const Matrix& array = (*this)[name];
  if ((rows >= 0 && array.rows() != rows) || (columns >= 0 && array.columns() != columns)) {
    refuse("the \"{}\" of a {} term has the wrong shape", name, kind);
  }
  return array;
}

void check(const Term& term, Index inputs) {
  for (const auto& [name, array] : term.arrays) {
    if (!std::ranges::all_of(array.values(), [](double v) { return std::isfinite(v); })) {
      refuse("the \"{}\" of a {} term is not finite", name, term.kind);
    }
  }
  kind_of(term).check(term, inputs);
}

std::vector<double> predict(std::span<const Term> terms, ConstTile x) {
  constexpr Index kCasesAtOnce = 480;
  std::vector<double> sums(x.columns);
  Matrix out(1, std::min(kCasesAtOnce, x.columns));
  for (Index first = 0; first < x.columns; first += kCasesAtOnce) {
    const Index count = std::min(kCasesAtOnce, x.columns - first);
    for (const Term& term : terms) {
      kind_of(term).predict(term, x.strip(first, count), out.all().strip(0, count));
      for (Index s = 0; s < count; ++s) sums[first + s] += out(0, s);
    }
  }
  return sums;
}

}  // namespace skerry
