#include "study/merge.hpp"

#include <fcntl.h>

#include <map>

#include "config/declarations.hpp"
#include "core/text.hpp"
#include "store/checkpoint_store.hpp"

namespace skerry {
namespace {

struct ShardFile {
  Path path;
  StudyOptions study;  // without `shard`
  Shard shard;
  Index study_runs;
  bool complete;
  std::string sources;
};

ShardFile describe(const Path& path, const StudyHeader& header, bool complete) {
  if (!header.holds_results) refuse("{} is an unfinished fit, not a shard", path.string());
  auto study = from_record<StudyOptions>(header.toml, path);
  const Shard shard = std::exchange(study.shard, std::nullopt).value_or(Shard{});
  study.schedule = study.schedule.value_or(Scheduling::kLockstep);  // which format 1 left out
  return {path, study, shard, header.study_runs, complete, header.sources};
}

ShardFile inspect(const Path& path) {
  if (const auto job = Journal::beside(path)) {
    return describe(path, job->study(), job->finished_runs() == job->study().runs);
  }
  const ResultsReader results(path);
  return describe(path, results.study(), results.complete());
}

void write_joined(const std::map<Index, ShardFile>& files, const Path& output, bool may_replace) {
  // The scratch file lies beside the output, where there is room, and loses its name at once.
  auto scratch = std::make_shared<File>(StagedFile(output).path(), O_RDWR, output.string());
  const ShardFile& first = files.begin()->second;
  Journal journal({to_record(first.study), first.study_runs, first.study_runs, true, first.sources},
                  std::move(scratch));
  std::vector<ActivityTimes> ranks;
  for (const auto& [index, file] : files) {
    if (const auto job = Journal::beside(file.path)) {
      journal.import(*job);
      continue;
    }
    ResultsReader results(file.path);
    journal.import(results);
    for (const ActivityTimes& times : results.ranks()) ranks.push_back(times);
  }
  journal.publish(output, ranks, may_replace);
}

void check_match(const ShardFile& first, const ShardFile& other, bool accept_edits) {
  if (const auto changed = first_difference(first.study, other.study)) {
    refuse("{} and {} are of different studies: {} is {} in one and {} in the other",
           first.path.string(), other.path.string(), changed->name, changed->before,
           changed->after);
  }
  if (const auto edited = first_edited(first.sources, other.sources); edited && !accept_edits) {
    refuse("{} and {} ran different versions of {}; add {} if the edit changed no values",
           first.path.string(), other.path.string(), *edited, option_name("accept-edits"));
  }
  if (first.shard.count != other.shard.count) {
    refuse("{} is one of {} shards, but {} is one of {}", first.path.string(), first.shard.count,
           other.path.string(), other.shard.count);
  }
}

std::string describe_gaps(const std::map<Index, ShardFile>& files, Index count) {
  std::vector<std::string> gaps;
  Index expected = 1;
  const auto missing_before = [&](Index index) {
    if (index == expected + 1) {
      gaps.push_back(fmt::format("shard {} of {} is missing", expected, count));
    }
    if (index > expected + 1) {
      gaps.push_back(fmt::format("shards {} to {} of {} are missing", expected, index - 1, count));
    }
    expected = index + 1;
  };
  for (const auto& [index, file] : files) {
    missing_before(index);
    if (!file.complete) {
      gaps.push_back(fmt::format("shard {} ({}) is unfinished", index, file.path.string()));
    }
  }
  missing_before(count + 1);
  return join(gaps, "; ");
}

}  // namespace

std::string merge_shards(const std::vector<Path>& shards, const OutputOptions& options,
                         bool partial) {
  const Path output = options.path.value_or("");
  check_output(output, options.overwrite);
  std::map<Index, ShardFile> files;
  for (const Path& path : shards) {
    const ShardFile file = inspect(path);
    if (!files.empty()) check_match(files.begin()->second, file, options.accept_edits);
    if (const auto [twin, is_new] = files.try_emplace(file.shard.index, file); !is_new) {
      refuse("{} and {} are both shard {}", twin->second.path.string(), path.string(), twin->first);
    }
  }
  const ShardFile& first = files.begin()->second;
  std::string gaps = describe_gaps(files, first.shard.count);
  if (!gaps.empty() && !partial) {
    refuse("{}; add {} to join what there is", gaps, option_name("partial"));
  }

  CheckpointStore store({output, false, options.overwrite});
  store.finish([&](const Path& path, bool may_replace) { write_joined(files, path, may_replace); });
  return gaps;
}

}  // namespace skerry
