#include "data/splits.hpp"

#include <algorithm>
#include <array>
#include <bit>

#include "data/statistics.hpp"
#include "skerry/core/random.hpp"

namespace skerry {
namespace {

constexpr Index kFolds = 5;

// Each case's fold, or -1 if it is never held out.
std::vector<Index> consecutive_folds(Index count, Index first) {
  std::vector<Index> folds(count, -1);
  for (Index s = first; s < count; ++s) folds[s] = (s - first) * kFolds / (count - first);
  return folds;
}

// Deals the cases out in the order of a hash of their values, which keeps copies together.
std::vector<Index> shuffled_folds(const Samples& samples, std::uint64_t seed) {
  const auto bits = [](double value) { return std::bit_cast<std::uint64_t>(value + 0.0); };
  std::vector<double> keys;
  for (Index s = 0; s < samples.size(); ++s) {
    std::uint64_t key = mix(seed, bits(samples.y[s]));
    for (Index j = 0; j < samples.inputs(); ++j) key = mix(key, bits(samples.x(j, s)));
    keys.push_back(to_unit(key));
  }
  std::vector<Index> folds(samples.size());
  Index distinct = 0;
  double last = -1.0;
  for (const Index s : ascending_order(keys)) {
    distinct += static_cast<Index>(keys[s] != last);
    last = keys[s];
    folds[s] = distinct % kFolds;
  }
  return distinct >= kFolds ? folds : consecutive_folds(samples.size(), 0);
}

}  // namespace

std::string_view name_of(Split split) {
  constexpr std::array kNames{"shuffled", "blocks", "forward"};
  return kNames[static_cast<int>(split)];
}

Split split_for_serial(const Samples& samples) {
  Index changes = 0;
  Index chances = 0;
  for (Index j = 0; j < samples.inputs(); ++j) {
    Index own = 0;
    for (Index s = 1; s < samples.size(); ++s) {
      own += static_cast<Index>(samples.x(j, s) != samples.x(j, s - 1));
    }
    changes += own;
    if (own > 0) chances += samples.size() - 1;
  }
  return 2 * changes > chances ? Split::kForward : Split::kBlocks;
}

std::vector<Fold> make_folds(const Samples& samples, Split split, std::uint64_t seed) {
  const Index count = samples.size();
  const bool forward = split == Split::kForward;
  const std::vector<Index> fold_of =
      split == Split::kShuffled ? shuffled_folds(samples, seed)
                                : consecutive_folds(count, forward ? ceil_div(2 * count, 5) : 0);
  std::vector<Fold> folds;
  for (Index k = count > kCrossValidated ? kFolds - 1 : 0; k < kFolds; ++k) {
    Fold fold;
    for (Index s = 0; s < count; ++s) {
      if (fold_of[s] == k) {
        fold.held_out.push_back(s);
      } else if (!forward || fold_of[s] < k) {
        fold.learnt.push_back(s);
      }
    }
    if (!fold.held_out.empty()) folds.push_back(std::move(fold));
  }
  return folds;
}

}  // namespace skerry
