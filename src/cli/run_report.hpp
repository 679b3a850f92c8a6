#pragma once

#include <functional>

#include "cli/terminal.hpp"
#include "skerry/options.hpp"
#include "store/results.hpp"

namespace skerry {

// Calls its argument with each run in turn, so that a study is never in memory all at once.
using RunSource = std::function<void(const std::function<void(const StoredRun&)>&)>;

// Only the summary of a lone run reads the log of evaluations, which may be long.
inline bool reads_log(const StudyHeader& study, bool json) { return study.runs == 1 && !json; }

RunSource runs_in(const Journal& journal, bool json);

// The document of --json.
void print_runs_as_json(Terminal& terminal, const RunSource& runs, const StudyOptions& study);

// What --json gives in place of a model that is not ready.
void print_unfinished_fit_as_json(Terminal& terminal, const Journal& journal);

// "gain = 81.2 dB", and "at least 80" with how it stands.
std::vector<std::string> describe_response(const Response& response, double value,
                                           double tolerance);

// One run in full, or a study as a row for each problem and algorithm.
void print_summary(Terminal& terminal, const RunSource& runs, const StudyOptions& study);

// Where the ranks' time went; empty for one rank or a short job.
std::string describe_time(const std::vector<ActivityTimes>& ranks);
// What would fill an allocation that was mostly idle; empty if it was not.
std::string advise_on_idleness(const std::vector<ActivityTimes>& ranks, const StudyOptions& study,
                               Index runs);

}  // namespace skerry
