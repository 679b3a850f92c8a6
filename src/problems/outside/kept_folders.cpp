#include "problems/outside/kept_folders.hpp"

#include "data/statistics.hpp"
#include "skerry/core/errors.hpp"

namespace skerry::outside {
namespace {

namespace fs = std::filesystem;

// The latest may turn out to have been spoilt by a stop signal.
constexpr std::size_t kKeptBests = 2;
constexpr std::size_t kMostCauses = 10;

}  // namespace

fs::path candidates_in(const fs::path& keep) { return keep / "candidates"; }

fs::path candidate_for(const fs::path& keep, std::span<const double> x) {
  return candidates_in(keep) / fmt::format("{:016x}", mix_numbers(0, x));
}

bool KeptFolders::wants(Score score, const Outcome& outcome) const {
  if (!score.failed()) return score < best_;
  const auto found = failures_.find(outcome.cause_key());
  return found == failures_.end() ? failures_.size() < kMostCauses
                                  : found->second < kKeptOfEachCause;
}

void KeptFolders::take(const fs::path& folder, std::span<const double> x, Score score,
                       const Outcome& outcome) {
  const fs::path place = candidate_for(keep_, x);
  std::error_code error;  // a full disk must not cost the evaluation
  fs::create_directories(place.parent_path(), error);
  fs::remove_all(place, error);
  fs::rename(folder, place, error);
  if (error) {  // it is on another file system
    fs::copy(folder, place, fs::copy_options::recursive | fs::copy_options::copy_symlinks, error);
  }
  if (score.failed()) {
    ++failures_[outcome.cause_key()];
    return;
  }
  best_ = score;
  std::erase(bests_, place);
  bests_.push_back(place);
  if (bests_.size() <= kKeptBests) return;
  fs::remove_all(bests_.front(), error);
  bests_.pop_front();
}

}  // namespace skerry::outside
