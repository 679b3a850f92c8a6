#include "skerry/islands/migration.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "skerry/core/errors.hpp"

namespace skerry {

const std::vector<std::string>& migration_names() {
  static const std::vector<std::string> names = {"none", "ring",    "torus",
                                                 "full", "shuffle", "group"};
  return names;
}

const std::string& name_of(Migration migration) {
  return migration_names()[static_cast<Index>(migration)];
}

Migration find_migration(std::string_view name) {
  const auto& names = migration_names();
  const auto found = std::ranges::find(names, name);
  if (found == names.end()) refuse("no migration is called \"{}\"; {}", name, suggest(name, names));
  return static_cast<Migration>(found - names.begin());
}

std::vector<Index> neighbours(Migration migration, Index island, Index islands) {
  std::vector<Index> found;
  if (migration == Migration::kRing) found = {(island + islands - 1) % islands};
  if (migration == Migration::kTorus) {
    auto rows = static_cast<Index>(std::sqrt(static_cast<double>(islands)));
    while (islands % rows != 0) --rows;
    const Index columns = islands / rows;
    const auto at = [&](Index down, Index across) {
      return (island / columns + down + rows) % rows * columns +
             (island % columns + across + columns) % columns;
    };
    found = {at(-1, 0), at(1, 0), at(0, -1), at(0, 1)};
  }
  std::erase(found, island);
  std::ranges::sort(found);
  found.erase(std::unique(found.begin(), found.end()), found.end());
  return found;
}

MovePlanner::MovePlanner(Migration migration, std::vector<Index> sizes)
    : migration_(migration), sizes_(std::move(sizes)) {
  const Index islands = std::ssize(sizes_);
  for (Index k = 0; k < islands; ++k) {
    first_.push_back(std::ssize(island_of_));
    island_of_.insert(island_of_.end(), sizes_[k], k);
  }
  order_.resize(island_of_.size());
  moves_.resize(island_of_.size());

  for (Index round = 0; deals(migration) && dealt_to_.size() < island_of_.size(); ++round) {
    for (Index k = 0; k < islands; ++k) {
      if (round < sizes_[k]) dealt_to_.push_back(k);
    }
  }
  offered_.resize(islands);
  for (Index k = 0; k < islands; ++k) {
    for (const Index from : neighbours(migration, k, islands)) {
      for (Index slot = 0; slot < sizes_[from]; ++slot) offered_[k].push_back(first_[from] + slot);
    }
  }
}

std::span<const Move> MovePlanner::plan(std::span<const Score> scores) {
  scores_ = scores;
  if (deals(migration_)) return plan_deal();
  moves_.clear();
  if (migration_ == Migration::kFull) {
    plan_full();
  } else {
    plan_neighbours();
  }
  return moves_;
}

std::span<const Move> MovePlanner::plan_deal() {
  rank(scores_, order_);
  std::size_t count = 0;
  for (std::size_t q = 0; q < order_.size(); ++q) {
    const Move next = moves_[count] = move(order_[q], dealt_to_[q]);
    count += static_cast<std::size_t>(next.from != next.to);
  }
  return std::span(moves_).first(count);
}

void MovePlanner::plan_full() {
  rank(scores_, order_);
  for (Index k = 0; k < std::ssize(sizes_); ++k) take_best(order_, k);
}

void MovePlanner::plan_neighbours() {
  for (Index k = 0; k < std::ssize(sizes_); ++k) {
    std::ranges::sort(offered_[k],
                      [this](Index a, Index b) { return ranks_before(scores_, a, b); });
    take_best(offered_[k], k);
  }
}

void MovePlanner::take_best(std::span<const Index> ranked, Index island) {
  Index taken = 0;
  for (const Index entry : ranked) {
    if (taken == sizes_[island] || scores_[entry].failed()) return;
    if (island_of_[entry] == island) continue;
    moves_.push_back(move(entry, island));
    ++taken;
  }
}

}  // namespace skerry
