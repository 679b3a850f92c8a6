#include "skerry/core/population.hpp"

#include <algorithm>
#include <bit>

#include "skerry/core/archive.hpp"

namespace skerry {

void Population::keep_better(const Population& trials, Index first, Index count, Ties ties) {
  const auto wins = [&](Index i) {
    return ties == Ties::kLose ? trials.f[i] < f[first + i] : trials.f[i] <= f[first + i];
  };
  // A branch lets a sequential search build its next trial before this one's value is known.
  if (count == 1) {
    if (wins(0)) set(first, trials.x[0], trials.f[0]);
    return;
  }
  // Winners are marked first and copied afterwards, which avoids an unpredictable branch each.
  for (Index block = 0; block < count; block += 64) {
    std::uint64_t winners = 0;
    for (Index i = block; i < std::min(count, block + 64); ++i) {
      winners |= static_cast<std::uint64_t>(wins(i)) << (i - block);
    }
    for (; winners != 0; winners &= winners - 1) {
      const Index i = block + std::countr_zero(winners);
      set(first + i, trials.x[i], trials.f[i]);
    }
  }
}

void Population::fields(Archive& archive) {
  archive("x", x);
  archive("f", f);
}

}  // namespace skerry
