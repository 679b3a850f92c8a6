#include "skerry/core/score.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <numeric>

#include "core/score_scale.hpp"

namespace skerry {
namespace {

constexpr Index kMostCounted = 192;
constexpr int kMostDigitBits = 11;
constexpr double kLargestNumber = 1e150;

bool same_violation(std::span<const Score> f) {
  Index differing = 0;
  for (const Score score : f) differing += static_cast<Index>(score.violation != f[0].violation);
  return differing == 0;
}

// A score's place is the number of scores ahead of it. Counting takes n^2 comparisons, but in
// vector instructions and with no branch to mispredict, so it beats sorting for a population.
template <bool kSameViolation>
void rank_by_counting(std::span<const Score> f, std::span<Index> order) {
  constexpr Index kBlock = 16;
  const Index n = std::ssize(f);
  alignas(64) std::array<double, kMostCounted> values;
  alignas(64) std::array<double, kMostCounted> violations;
  alignas(64) std::array<Index, kMostCounted> ahead;
  for (auto* keys : {&values, &violations}) {
    std::fill_n(&(*keys)[(n - 1) / kBlock * kBlock], kBlock, 0.0);
  }
  for (Index i = 0; i < n; ++i) values[i] = f[i].value;
  for (Index i = 0; i < n && !kSameViolation; ++i) violations[i] = f[i].violation;
  const auto before = [&](Index a, Index b) {
    if (kSameViolation) return values[a] < values[b];
    return Score{violations[a], values[a]} < Score{violations[b], values[b]};
  };

  for (Index first = 0; first < n; first += kBlock) {
    std::array<Index, kBlock> count{};
    for (Index k = 0; k < n; ++k) {
#pragma GCC unroll 1
      for (Index i = 0; i < kBlock; ++i) count[i] += before(k, first + i) ? 1 : 0;
    }
    std::ranges::copy(count, &ahead[first]);
  }

  // Equal values have equal counts, and take the places that follow in index order.
  std::array<std::uint8_t, kMostCounted> taken{};
  for (Index i = 0; i < n; ++i) order[ahead[i] + taken[ahead[i]]++] = i;
}

struct Keyed {
  std::uint64_t key;
  Index index;
};

// A word that orders as the number does.
std::uint64_t key_of(double x) {
  const auto bits = std::bit_cast<std::int64_t>(x + 0.0);  // -0 becomes 0
  return static_cast<std::uint64_t>(bits ^
                                    ((bits >> 63) | std::numeric_limits<std::int64_t>::min()));
}

// One stable pass of a radix sort.
template <class Digit>
void distribute(std::span<const Keyed> from, std::span<Keyed> to, int bits, Digit digit) {
  std::array<std::uint32_t, 1 << kMostDigitBits> next;
  const auto used = std::span(next).first(std::size_t{1} << bits);
  std::ranges::fill(used, 0);
  for (const Keyed item : from) ++next[digit(item)];
  std::exclusive_scan(used.begin(), used.end(), used.begin(), 0U);
  for (const Keyed item : from) to[next[digit(item)]++] = item;
}

// Stable. Two digits of the keys' range part nearly all of them, and what they leave together is
// sorted again within its own range, so a converged population with a few strays costs little more.
void radix_sort(std::span<Keyed> items, std::span<Keyed> spare) {
  std::uint64_t least = items[0].key;
  std::uint64_t most = least;
  for (const Keyed item : items) {
    least = std::min(least, item.key);
    most = std::max(most, item.key);
  }
  if (least == most) return;
  if (items.size() == 2) {
    if (items[0].key == most) std::swap(items[0], items[1]);
    return;
  }
  const int bits = std::min(kMostDigitBits, static_cast<int>(std::bit_width(items.size())));
  const int dropped = std::max(0, static_cast<int>(std::bit_width(most - least)) - 2 * bits);
  const auto cell = [least, dropped](Keyed item) { return (item.key - least) >> dropped; };
  spare = spare.first(items.size());
  distribute(items, spare, bits, [=](Keyed item) { return cell(item) & ((1U << bits) - 1); });
  distribute(spare, items, bits, [=](Keyed item) { return cell(item) >> bits; });

  for (std::size_t first = 0, end = 1; first < items.size(); first = end++) {
    while (end < items.size() && cell(items[end]) == cell(items[first])) ++end;
    if (end - first > 1) radix_sort(items.subspan(first, end - first), spare);
  }
}

void rank_by_radix(std::span<const Score> f, std::span<Index> order) {
  std::array<Keyed, 4096> on_stack;
  thread_local std::vector<Keyed> on_heap;  // it grows in the first generation only
  if (2 * f.size() > on_stack.size()) on_heap.resize(std::max(on_heap.size(), 2 * f.size()));
  const auto storage =
      2 * f.size() > on_stack.size() ? std::span(on_heap) : std::span<Keyed>(on_stack);
  const auto items = storage.first(f.size());
  const auto spare = storage.last(f.size());
  for (Index i = 0; i < std::ssize(f); ++i) items[i] = {key_of(f[i].value), i};
  radix_sort(items, spare);
  for (Keyed& item : items) item.key = key_of(f[item.index].violation);
  radix_sort(items, spare);
  std::ranges::transform(items, order.begin(), &Keyed::index);
}

double capped(double x) { return std::clamp(x, -kLargestNumber, kLargestNumber); }

// The index of the extreme value, kept in conditional moves.
template <class Replaces>
Index extreme_value(std::span<const Score> f, Replaces replaces) {
  Index found = 0;
  double extreme = f[0].value;
  for (Index i = 1; i < std::ssize(f); ++i) {
    const Index take = -static_cast<Index>(replaces(f[i].value, extreme));
    found += (i - found) & take;
    extreme = replaces(0.0, 1.0) ? std::min(extreme, f[i].value) : std::max(extreme, f[i].value);
  }
  return found;
}

}  // namespace

Index best_of(std::span<const Score> f) {
  if (same_violation(f)) return extreme_value(f, std::less());
  return std::min_element(f.begin(), f.end()) - f.begin();
}

Index worst_of(std::span<const Score> f) {
  if (same_violation(f)) return extreme_value(f, std::greater_equal());
  return f.rend() - std::max_element(f.rbegin(), f.rend()) - 1;
}

Score worst_unfailed(std::span<const Score> f) {
  Score worst;
  for (const Score score : f) {
    if (!score.failed() && (worst.failed() || worst < score)) worst = score;
  }
  return worst;
}

void rank(std::span<const Score> f, std::span<Index> order) {
  if (f.empty()) return;
  if (std::ssize(f) > kMostCounted) return rank_by_radix(f, order);
  if (same_violation(f)) return rank_by_counting<true>(f, order);
  rank_by_counting<false>(f, order);
}

double gain(Score before, Score after) {
  if (before.failed() || !(after < before)) return 0.0;
  return capped(before.violation == after.violation ? before.value - after.value
                                                    : before.violation - after.violation);
}

void to_numbers(std::span<const Score> f, std::span<double> numbers) {
  const ScoreScale scale = ScoreScale::of(f);
  if (!f.empty() && f[0].feasible() && same_violation(f)) {
    std::ranges::transform(f, numbers.begin(), [scale](Score s) { return capped(scale(s).value); });
    return;
  }
  double worst_feasible = -kInfinity;
  for (const Score score : f) {
    if (score.feasible()) worst_feasible = std::max(worst_feasible, score.value);
  }
  const double base = worst_feasible == -kInfinity ? 0.0 : scale.value * worst_feasible;
  std::ranges::transform(f, numbers.begin(), [base, scale](Score score) {
    if (score.failed()) return kNaN;
    return capped(score.feasible() ? scale(score).value : base + scale(score).violation);
  });
}

}  // namespace skerry
