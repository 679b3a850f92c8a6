#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include "data/samples.hpp"

namespace skerry {

enum class Split {
  kShuffled,  // cases are independent
  kBlocks,    // neighbours are alike, so they are held out together
  kForward,   // cases are in time order, so only earlier ones are learnt from
};

std::string_view name_of(Split split);

// For cases whose neighbours are alike. Repeated measurements come in groups, within which most
// inputs keep their values, and any group may be held out. Otherwise the table is a log: its model
// will meet a future that has drifted, and blocks with training rows on both sides would flatter
// it.
Split split_for_serial(const Samples& samples);

// Both lists ascend.
struct Fold {
  std::vector<Index> learnt;
  std::vector<Index> held_out;
};

// Up to five folds; of more than kCrossValidated cases, only the last, which holds out plenty.
// Copies of a case share their fold. Forward folds hold out the later 60% in turn.
inline constexpr Index kCrossValidated = 10'000;
std::vector<Fold> make_folds(const Samples& samples, Split split, std::uint64_t seed);

}  // namespace skerry
