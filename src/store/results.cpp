#include "store/results.hpp"

#include "skerry/core/archive.hpp"
#include "skerry/core/errors.hpp"

namespace skerry {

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
}

}  // namespace skerry
