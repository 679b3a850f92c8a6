#pragma once

#include <deque>
#include <filesystem>
#include <map>

#include "skerry/core/objective.hpp"
#include "skerry/core/score.hpp"

namespace skerry::outside {

inline constexpr Index kKeptOfEachCause = 3;

// Where a point's files wait until the run has ended, and it is known which are wanted.
std::filesystem::path candidates_in(const std::filesystem::path& keep);
std::filesystem::path candidate_for(const std::filesystem::path& keep, std::span<const double> x);

// Of one worker's evaluations, keeps the folders that may be among those that the run keeps.
class KeptFolders {
 public:
  explicit KeptFolders(std::filesystem::path keep) : keep_(std::move(keep)) {}

  bool wants(Score score, const Outcome& outcome) const;
  // Takes the folder away.
  void take(const std::filesystem::path& folder, std::span<const double> x, Score score,
            const Outcome& outcome);

 private:
  std::filesystem::path keep_;
  Score best_;
  std::deque<std::filesystem::path> bests_;
  std::map<std::string, Index> failures_;
};

}  // namespace skerry::outside
