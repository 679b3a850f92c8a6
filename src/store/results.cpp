#include "store/results.hpp"

#include <algorithm>
#include <map>

#include "skerry/core/archive.hpp"
#include "skerry/core/errors.hpp"

namespace skerry {

std::vector<std::vector<Index>> group_failures(const std::vector<LoggedEvaluation>& log) {
  std::vector<std::vector<Index>> groups;
  std::map<std::string, std::size_t> group_of;
  for (Index i = 0; i < std::ssize(log); ++i) {
    if (log[i].outcome.status == Outcome::Status::kOk) continue;
    const auto [found, is_new] = group_of.try_emplace(log[i].outcome.cause_key(), groups.size());
    if (is_new) groups.emplace_back();
    groups[found->second].push_back(i);
  }
  std::ranges::stable_sort(groups, std::greater(), std::ranges::size);
  return groups;
}

void LoggedEvaluation::fields(Archive& archive) {
  archive("i", island);
  archive("n", number);
  archive("x", x);
  archive("y", outputs);
  archive("v", violation);
  archive("o", outcome);
}

void StudyHeader::fields(Archive& archive) {
  Index format_version = kResultsVersion;
  archive("format_version", format_version);
  if (format_version > kResultsVersion) {
    refuse("the journal has format_version {}, but this skerry reads up to {}; upgrade skerry",
           format_version, kResultsVersion);
  }
  archive("toml", toml);
  archive("runs", runs);
  archive("study_runs", study_runs);
  archive("holds_results", holds_results);
  archive.optional("sources", sources);
}

}  // namespace skerry
