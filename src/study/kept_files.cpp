#include "study/kept_files.hpp"

#include "problems/outside/kept_folders.hpp"
#include "skerry/core/errors.hpp"

namespace skerry {

std::string settle_kept_files(const Path& keep, const StoredRun& run) {
  namespace fs = std::filesystem;
  std::error_code error;
  // A continued run finds the folders of its first part, and replaces only those that it betters.
  const auto name = [&](std::span<const double> x, const std::string& folder) {
    const Path candidate = outside::candidate_for(keep, x);
    if (!fs::exists(candidate, error)) return fs::exists(keep / folder, error);
    fs::remove_all(keep / folder, error);
    fs::rename(candidate, keep / folder, error);
    return !error;
  };
  const bool has_best = !run.record.x.empty() && name(run.record.x, "best");
  Index cause = 0;
  for (const std::vector<Index>& group : group_failures(run.evaluations)) {
    ++cause;
    Index kept = 0;
    for (auto next = group.begin(); next != group.end() && kept < outside::kKeptOfEachCause;
         ++next) {
      kept += name(run.evaluations[*next].x, fmt::format("failure-{}-{}", cause, kept + 1)) ? 1 : 0;
    }
  }
  fs::remove_all(outside::candidates_in(keep), error);
  if (has_best || run.record.x.empty()) return "the kept files are in " + keep.string();
  return fmt::format(
      "the best point's files are not in {}, as it was known, noisy, or run on a node that cannot "
      "see that folder; `skerry eval` makes them, given the results as {}",
      keep.string(), option_name("start"));
}

}  // namespace skerry
