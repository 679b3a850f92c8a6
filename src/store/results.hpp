#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "core/activity.hpp"
#include "skerry/core/objective.hpp"
#include "skerry/islands/record.hpp"
#include "store/files.hpp"

namespace skerry {

inline constexpr const char* kResultsFormat = "skerry-results";
inline constexpr Index kResultsVersion = 2;
inline constexpr Index kMaxRuns = 10'000'000;

// One call of a costly objective.
struct LoggedEvaluation {
  Index island = 0;
  Index number = 0;  // among the island's evaluations, from 0
  std::vector<double> x;
  std::vector<double> outputs;  // the objective, the constraints, the responses
  double violation = kNaN;      // NaN if it failed
  Outcome outcome;

  void fields(Archive& archive);
};

// The places in `log` of the failures of each cause, the commonest cause first.
std::vector<std::vector<Index>> group_failures(const std::vector<LoggedEvaluation>& log);

struct StoredRun {
  Index run = 0;  // its place in the study, from 0
  RunRecord record;
  std::vector<LoggedEvaluation> evaluations;  // by island, then number
};

// What a file holds besides its runs.
struct StudyHeader {
  std::string toml;           // the resolved settings
  Index runs = 0;             // that this file is to hold; 0 if not known beforehand
  Index study_runs = 0;       // in the whole study, of which this file may be a shard
  bool holds_results = true;  // false for a fit
  std::string sources = {};   // Sources::text() of its objective

  void fields(Archive& archive);
};

// Writes runs one after another, in bounded memory.
class ResultsWriter {
 public:
  ResultsWriter(const Path& path, const StudyHeader& study);
  ~ResultsWriter();

  void add(StoredRun& run);
  void add_rank(ActivityTimes times);
  // Appends journal entries that an unfinished run needs in order to continue.
  void add_checkpoint(std::string_view entries);

  void commit(bool may_replace);

 private:
  struct Tables;
  std::unique_ptr<Tables> tables_;
};

class ResultsReader {
 public:
  explicit ResultsReader(const Path& path);
  ~ResultsReader();

  StudyHeader study() const;
  bool complete() const;
  // The runs in study order; with `details` false, without their variables, traces and logs.
  std::optional<StoredRun> next(bool details = true);
  std::vector<ActivityTimes> ranks();
  Bytes checkpoint(Index offset, Index length) const;

 private:
  struct Tables;
  std::unique_ptr<Tables> tables_;
};

}  // namespace skerry
