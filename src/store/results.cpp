#include "store/results.hpp"

#include <algorithm>
#include <map>
#include <sstream>

#include "skerry/core/archive.hpp"
#include "skerry/core/errors.hpp"

namespace skerry {
namespace {

// Failures have one cause if they ended alike and their messages end in the same words. Words with
// a digit do not count: they hold a time step, an address or the evaluation's own folder.
std::string cause_key(const Outcome& outcome) {
  constexpr std::size_t kComparedBytes = 200;  // where a long message begins is a matter of chance
  std::string words;
  std::istringstream message(outcome.message);
  for (std::string word; message >> word;) {
    if (word.find_first_of("0123456789") == std::string::npos) words += word;
  }
  return fmt::format("{} {} {}", static_cast<int>(outcome.status), outcome.exit_code,
                     words.substr(words.size() - std::min(words.size(), kComparedBytes)));
}

}  // namespace

std::vector<std::vector<Index>> group_failures(const std::vector<LoggedEvaluation>& log) {
  std::vector<std::vector<Index>> groups;
  std::map<std::string, std::size_t> group_of;
  for (Index i = 0; i < std::ssize(log); ++i) {
    if (log[i].outcome.status == Outcome::Status::kOk) continue;
    const auto [found, is_new] = group_of.try_emplace(cause_key(log[i].outcome), groups.size());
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
