#include "models/experts.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "data/statistics.hpp"
#include "skerry/core/errors.hpp"

namespace skerry {
namespace {

constexpr Index kCasesForEachAnchor = 100;
constexpr Index kMembers = 500;  // cases of an expert
constexpr Index kConsulted = 2;  // experts for a case; model files depend on it

// The squared distance from the one row of `point` to each listed row of `points`.
template <class Places>
void measure(ConstTile point, ConstTile points, const Places& places, std::span<double> squares) {
  for (Index i = 0; i < std::ssize(places); ++i) {
    const Pack* other = points.packs(static_cast<Index>(places[i]));
    Pack sum(0.0);
    for (Index j = 0; j < point.packs(); ++j) {
      const Pack offset = point.packs(0)[j] - other[j];
      sum = xsimd::fma(offset, offset, sum);
    }
    squares[i] = sum_lanes(sum);
  }
}

// The places of the `count` least keys, least first.
std::vector<Index> least(std::span<const double> keys, Index count) {
  std::vector<Index> places(keys.size());
  std::iota(places.begin(), places.end(), 0);
  std::ranges::partial_sort(places, places.begin() + count, {},
                            [keys](Index i) { return std::pair(keys[i], i); });
  places.resize(count);
  return places;
}

}  // namespace

std::optional<std::vector<NamedMatrix>> train_experts(Kernel kernel, const Matrix& z,
                                                      std::span<const double> y, double noise,
                                                      std::uint64_t seed) {
  const Index count = z.columns();
  const Index size = std::min(kMembers, count);
  std::vector<Index> anchored = random_order(count, seed);
  anchored.resize(ceil_div(count, kCasesForEachAnchor));
  const Matrix cases = Matrix::transpose_of(z);
  const Matrix anchors = Matrix::transpose_of(z.pick_columns(anchored));
  const std::vector<Index> everyone = indices(count);

  std::vector<double> squares(count);
  std::vector<double> nearest(count, kInfinity);
  for (Index e = 0; e < anchors.rows(); ++e) {
    measure(anchors.all().band(e, 1), cases, everyone, squares);
    for (Index s = 0; s < count; ++s) nearest[s] = std::min(nearest[s], squares[s]);
  }

  Matrix members(anchors.rows(), size);
  Matrix alpha(anchors.rows(), size);
  Matrix bias(1, anchors.rows());
  GaussianProcess process(kernel, size, false);
  for (Index e = 0; e < anchors.rows(); ++e) {
    // Measured against its own nearest anchor, so that even a remote case has an expert.
    measure(anchors.all().band(e, 1), cases, everyone, squares);
    for (Index s = 0; s < count; ++s) squares[s] = std::sqrt(squares[s]) - std::sqrt(nearest[s]);
    std::vector<Index> chosen = least(squares, size);
    std::ranges::sort(chosen);
    std::vector<double> values;
    values.reserve(chosen.size());
    for (const Index s : chosen) values.push_back(y[s]);
    if (!process.solve(z.pick_columns(chosen), values, noise)) return {};
    std::ranges::copy(chosen, members.row(e).begin());
    std::ranges::copy(process.alpha(), alpha.row(e).begin());
    bias(0, e) = process.bias();
  }
  return {{{"cases", cases},
           {"anchors", anchors},
           {"members", members},
           {"alpha", alpha},
           {"bias", bias}}};
}

void check_experts(const Term& term, Index inputs) {
  check_kernel_frame(term, inputs);
  const Index cases = term.shaped("cases", -1, inputs).rows();
  const Index experts = term.shaped("anchors", -1, inputs).rows();
  const Matrix& members = term.shaped("members", experts, -1);
  term.shaped("alpha", experts, members.columns());
  term.shaped("bias", 1, experts);
  const auto exists = [cases](double s) { return s >= 0.0 && s < cases; };
  if (experts <= kConsulted || !std::ranges::all_of(members.values(), exists)) {
    refuse("its experts do not fit their cases");
  }
}

// An expert's weight falls to zero as the next anchor overtakes its own, so the mean is continuous.
void predict_experts(const Term& term, ConstTile x, Tile out) {
  const Matrix points = Matrix::transpose_of(embedding_of(term)(x));
  const Matrix& cases = term["cases"];
  const Matrix& anchors = term["anchors"];
  const Matrix& members = term["members"];
  const Matrix& alpha = term["alpha"];
  const Matrix& bias = term["bias"];
  const auto kernel = static_cast<Kernel>(term["kernel"](0, 0));
  const std::vector<Index> experts = indices(anchors.rows());
  std::vector<double> squares(anchors.rows());
  Matrix k(1, members.columns());
  for (Index s = 0; s < x.columns; ++s) {
    const ConstTile point = points.all().band(s, 1);
    measure(point, anchors, experts, squares);
    const std::vector<Index> near = least(squares, kConsulted + 1);
    double sum = 0.0;
    double total = 0.0;
    for (const Index e : std::span(near).first(kConsulted)) {
      const double weight = squares[near.back()] - squares[e] + 1e-12;
      measure(point, cases, members.row(e), k.row(0));
      apply_kernel(kernel, k);
      sum += weight * (bias(0, e) + dense::dot(alpha.row(e), k.row(0)));
      total += weight;
    }
    out(0, s) = sum / total;
  }
  unwarp_target(term, out);
}

}  // namespace skerry
