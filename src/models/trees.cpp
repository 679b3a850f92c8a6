#include "models/trees.hpp"

#include <algorithm>
#include <cmath>

#include "numerics/dense.hpp"
#include "skerry/core/errors.hpp"

namespace skerry {
namespace {

constexpr Index kSmallTree = 32 * kLanes;  // nodes
constexpr Index kPacksAtOnce = 4;

// A pack of cases descends together, so that their memory accesses overlap.
void add_by_descent(ConstTile nodes, Index root, ConstTile x, Index first, Tile out) {
  std::array<Index, kLanes> at;
  at.fill(root);
  for (Index moved = 1; moved != 0;) {
    moved = 0;
#pragma GCC unroll 8
    for (Index lane = 0; lane < kLanes; ++lane) {
      const Index n = at[lane];
      const auto left = static_cast<Index>(nodes(1, n));
      const bool above = x(static_cast<Index>(nodes(0, n)), first + lane) > nodes(2, n);
      at[lane] = left + (static_cast<Index>(above) & static_cast<Index>(left != n));
      moved |= left - n;
    }
  }
  for (Index lane = 0; lane < kLanes; ++lane) out(0, first + lane) += nodes(2, at[lane]);
}

// In a small tree it is quicker to answer every node for whole packs, from the leaves up, than to
// follow each case's path.
void add_small_tree(ConstTile nodes, Index root, Index end, ConstTile x, Index pack, Tile out) {
  Pack answers[kSmallTree][kPacksAtOnce];
  for (Index n = end - 1; n >= root; --n) {
    const auto left = static_cast<Index>(nodes(1, n));
    const Pack value(nodes(2, n));
    const Pack* input = x.packs(static_cast<Index>(nodes(0, n))) + pack;
    const auto* children = &answers[left - root];
    for (Index k = 0; k < kPacksAtOnce; ++k) {
      answers[n - root][k] =
          left == n ? value : xsimd::select(input[k] > value, children[1][k], children[0][k]);
    }
  }
  for (Index k = 0; k < kPacksAtOnce; ++k) out.packs(0)[pack + k] += answers[0][k];
}

void add_tree(ConstTile nodes, Index root, Index end, ConstTile x, Tile out) {
  const Index packs = end - root <= kSmallTree ? x.packs() / kPacksAtOnce * kPacksAtOnce : 0;
  for (Index pack = 0; pack < packs; pack += kPacksAtOnce) {
    add_small_tree(nodes, root, end, x, pack, out);
  }
  for (Index pack = packs; pack < x.packs(); ++pack) {
    add_by_descent(nodes, root, x, pack * kLanes, out);
  }
}

}  // namespace

void Trees::add_constant(double value) {
  roots.push_back(std::ssize(nodes));
  nodes.push_back({0, roots.back(), value});
}

Term Trees::term() const {
  Matrix table(3, std::ssize(nodes));
  for (Index n = 0; n < table.columns(); ++n) {
    table(0, n) = nodes[n].input;
    table(1, n) = nodes[n].left;
    table(2, n) = nodes[n].value;
  }
  Matrix starts(1, std::ssize(roots));
  std::ranges::copy(roots, starts.row(0).begin());
  return {"trees", {{"nodes", std::move(table)}, {"roots", std::move(starts)}}};
}

void Trees::subtract_newest(ConstTile x, Tile y) const {
  const Index root = roots.back();
  Matrix table(3, std::ssize(nodes) - root);
  for (Index n = 0; n < table.columns(); ++n) {
    const auto [input, left, value] = nodes[root + n];
    table(0, n) = input;
    table(1, n) = left - root;
    table(2, n) = left == root + n ? -value : value;
  }
  add_tree(table, 0, table.columns(), x, y);
}

TreeGrower::TreeGrower(const Matrix& x, TreeShape shape, std::uint64_t seed)
    : cases_(ceil_div(x.rows(), kLanes), x.columns() * kLanes), shape_(shape), random_(seed) {
  for (Index j = 0; j < x.rows(); ++j) {
    for (Index s = 0; s < x.columns(); ++s) cases_(j / kLanes, s * kLanes + j % kLanes) = x(j, s);
  }
}

std::span<Index> TreeGrower::draw(std::span<Index> cases, Index count) {
  for (Index i = 0; i < count; ++i) {
    std::swap(cases[i], cases[i + random_.below(std::ssize(cases) - i)]);
  }
  return cases.first(count);
}

void TreeGrower::grow(Trees& trees, std::span<const double> y, std::span<Index> learnt) {
  trees.add_constant(0.0);
  grow(trees, trees.roots.back(), 0, y, learnt);
}

void TreeGrower::grow(Trees& trees, Index node, Index depth, std::span<const double> y,
                      std::span<Index> learnt) {
  double sum = 0.0;
  for (const Index s : learnt) sum += y[s];
  const bool divisible = depth < shape_.depth && std::ssize(learnt) >= 2 * shape_.least_leaf;
  const Cut cut = divisible ? best_cut(y, learnt, sum) : Cut{};
  if (cut.gain == 0.0) {
    const double answer = shape_.share * sum / (std::ssize(learnt) + shape_.shrinkage);
    trees.nodes[node] = {0, node, answer};
    return;
  }
  const Index left = std::ssize(trees.nodes);
  trees.nodes[node] = {cut.input, left, cut.threshold};
  trees.nodes.resize(left + 2);
  const Index learnt_left = partition(learnt, cut);
  grow(trees, left, depth + 1, y, learnt.first(learnt_left));
  grow(trees, left + 1, depth + 1, y, learnt.subspan(learnt_left));
}

// Uniform over the cases' range, which finds rare values, or between two of the cases, which
// follows their density however skewed it is.
Pack TreeGrower::draw_thresholds(std::span<const Index> cases, Index pack, bool over_range) {
  const auto any_case = [&] { return cases_.packs(pack)[cases[random_.below(std::ssize(cases))]]; };
  Pack from = any_case();
  Pack to = any_case();
  if (over_range) {
    for (const Index s : cases) {
      from = xsimd::min(from, cases_.packs(pack)[s]);
      to = xsimd::max(to, cases_.packs(pack)[s]);
    }
  }
  alignas(64) std::array<double, kLine> shares;
  random_.fill_uniform(Row(shares.data(), kLine));
  return xsimd::fma(Pack::load_aligned(shares.data()), to - from, from);
}

TreeGrower::Cut TreeGrower::best_cut(std::span<const double> y, std::span<const Index> cases,
                                     double sum) {
  const Pack zero(0.0);
  const double count = std::ssize(cases);
  Cut best;
  for (Index attempt = 0; attempt < shape_.tries; ++attempt) {
    for (Index pack = 0; pack < cases_.rows(); ++pack) {
      const Pack thresholds = draw_thresholds(cases, pack, attempt == 0);
      Pack left_sum = zero;
      Pack left = zero;
      for (const Index s : cases) {
        const Mask goes_left = cases_.packs(pack)[s] <= thresholds;
        left_sum += xsimd::select(goes_left, Pack(y[s]), zero);
        left += xsimd::select(goes_left, Pack(1.0), zero);
      }
      // The fall in the sum of squares. The padding lanes send every case left, so they never win.
      const Pack excess = left_sum - left * (sum / count);
      const Mask allowed = xsimd::min(left, count - left) >= Pack(shape_.least_leaf);
      const auto gains =
          lanes_of(xsimd::select(allowed, excess * excess / (left * (count - left)), zero));
      const Index lane = std::ranges::max_element(gains) - gains.begin();
      if (gains[lane] > best.gain) {
        best = {pack * kLanes + lane, lanes_of(thresholds)[lane], gains[lane]};
      }
    }
  }
  return best;
}

// Without a branch, which would be mispredicted half the time.
Index TreeGrower::partition(std::span<Index> cases, Cut cut) const {
  const double* x = cases_.row(cut.input / kLanes).data() + cut.input % kLanes;
  Index left = 0;
  for (Index& place : cases) {
    const Index s = place;
    place = cases[left];
    cases[left] = s;
    left += static_cast<Index>(x[s * kLanes] <= cut.threshold);
  }
  return left;
}

void check_trees(const Term& term, Index inputs) {
  const Matrix& nodes = term.shaped("nodes", 3, -1);
  const std::span<const double> roots = term.shaped("roots", 1, -1).row(0);
  const auto within = [](double value, Index first, Index end) {
    return value >= first && value < end && value == std::floor(value);
  };
  Index end = nodes.columns();
  for (Index t = std::ssize(roots) - 1; t >= 0; --t) {
    if (!within(roots[t], 0, end)) refuse("a tree starts at a node that does not exist");
    const auto root = static_cast<Index>(roots[t]);
    for (Index n = root; n < end; ++n) {
      // Children follow their parent within its tree, so every path ends.
      if (!within(nodes(0, n), 0, inputs) ||
          (nodes(1, n) != n && !within(nodes(1, n), n + 1, end - 1))) {
        refuse("node {} of the trees leads nowhere", n);
      }
    }
    end = root;
  }
}

void predict_trees(const Term& term, ConstTile x, Tile out) {
  const ConstTile nodes = term["nodes"];
  const std::span<const double> roots = term["roots"].row(0);
  dense::fill(out, 0.0);
  for (std::size_t t = 0; t < roots.size(); ++t) {
    const auto root = static_cast<Index>(roots[t]);
    const Index end = t + 1 < roots.size() ? static_cast<Index>(roots[t + 1]) : nodes.columns;
    add_tree(nodes, root, end, x, out);
  }
}

}  // namespace skerry
