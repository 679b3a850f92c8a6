#include "store/journal.hpp"

#include <fcntl.h>

#include <algorithm>
#include <set>

#include "islands/archipelago.hpp"
#include "skerry/core/errors.hpp"

namespace skerry {
namespace {

using Kind = Entry::Kind;
using Evaluations = std::vector<LoggedEvaluation>;

std::string_view payload_of(std::string_view entry) { return pop_entry(entry).payload; }

bool opens_a_run(const Entry& entry) {
  return entry.kind == Kind::kSnapshot && from_bytes<RunRecord>(entry.payload).evaluations == 0;
}

// Whether it is true and of use whatever entries before it are lost.
bool stands_alone(const Entry& entry) {
  constexpr std::array kKinds = {Kind::kStudy,       Kind::kFinished, Kind::kTask,
                                 Kind::kEvaluations, Kind::kReplay,   Kind::kSeconds};
  return std::ranges::count(kKinds, entry.kind) > 0;
}

// A row with no attempt only gives its island and number to the row of the same point, if they come
// first. So the log does not depend on which island happened to ask first.
void merge_claims(Evaluations& log) {
  const auto is_claim = [](const LoggedEvaluation& row) { return row.outcome.attempts == 0; };
  std::multimap<std::vector<double>, std::pair<Index, Index>> claims;
  for (const LoggedEvaluation& row : log) {
    if (is_claim(row)) claims.insert({row.x, {row.number, row.island}});
  }
  std::erase_if(log, is_claim);
  for (LoggedEvaluation& row : log) {
    for (auto [claim, end] = claims.equal_range(row.x); claim != end; ++claim) {
      std::tie(row.number, row.island) =
          std::pair(std::min(std::pair(row.number, row.island), claim->second));
    }
  }
}

}  // namespace

// The header goes twice, since nothing else can be used without it.
Journal::Journal(const StudyHeader& study, SharedFile file) : file_(std::move(file)) {
  const Bytes header = entry_of(Kind::kStudy, 0, 0, study);
  add(header + header);
}

std::optional<Journal> Journal::read(SharedFile file, Index length) {
  Journal journal;
  journal.file_ = std::move(file);
  bool described = false;
  bool after_gap = false;
  journal.damaged_ = scan_entries(
      [&](Index offset, Index most) {
        return journal.bytes_at({offset, std::min(most, length - offset)});
      },
      [&](Index offset, std::string_view bytes) {
        const Entry entry = pop_entry(bytes);
        // Losing one copy of the header loses nothing.
        const bool header_only = entry.kind == Kind::kStudy
                                     ? !described
                                     : offset == 2 * journal.end_ && journal.open_.empty();
        after_gap = after_gap || (offset != journal.end_ && !header_only);
        described = described || entry.kind == Kind::kStudy;
        journal.end_ = offset;
        if (!after_gap || stands_alone(entry) ||
            (opens_a_run(entry) && !journal.open_.contains(entry.run))) {
          journal.index(entry);
        }
      });
  return described ? std::optional(std::move(journal)) : std::nullopt;
}

std::optional<Journal> Journal::beside(const Path& output) {
  try {
    return read(std::make_shared<File>(journal_path(output), O_RDONLY));
  } catch (const InputError&) {
    throw;
  } catch (const std::runtime_error&) {
    return std::nullopt;  // there is none, or its job has just finished
  }
}

void Journal::import(ResultsReader& results) {
  scan_entries([&](Index offset, Index length) { return results.checkpoint(offset, length); },
               [&](Index, std::string_view entry) { add(entry); });
  while (const auto stored = results.next()) {
    if (stored->record.finished()) add(entry_of(Kind::kFinished, stored->run, 0, stored->record));
    std::map<Index, Evaluations> by_island;
    for (const auto& evaluation : stored->evaluations) {
      by_island[evaluation.island].push_back(evaluation);
    }
    for (const auto& [island, log] : by_island) {
      add(entry_of(Kind::kEvaluations, stored->run, island, log));
    }
  }
}

void Journal::add(std::string_view entries) {
  Index last_logged = -1;
  for (std::string_view rest = entries; !rest.empty();) {
    const std::size_t before = entries.size() - rest.size();
    const Entry entry = pop_entry(rest);
    if (entry.kind == Kind::kEvaluations) last_logged = entry.run;
    if (entry.kind != Kind::kFinished) continue;
    if (!open_.contains(entry.run) && (entry.run != last_logged || finished(entry.run))) continue;
    append(entries.substr(0, before));
    auto record = from_bytes<RunRecord>(entry.payload);
    open_.at(entry.run).complete(record);
    append(entry_of(Kind::kFinished, entry.run, 0, record));
    entries = rest;
  }
  append(entries);
}

void Journal::append(std::string_view entries) {
  file_->write(end_, entries);
  while (!entries.empty()) index(pop_entry(entries));
}

void Journal::cut_to(Index length) {
  if (length == end_) return;
  const Bytes dropped = entries_after(length);
  file_->truncate(length);
  *this = up_to(length);
  for (std::string_view rest = dropped; !rest.empty();) {
    const std::string_view bytes = rest;
    const Entry entry = pop_entry(rest);
    if (entry.kind == Kind::kStudy || opens_a_run(entry)) {
      add(bytes.substr(0, entry.encoded_size()));
    }
  }
}

void Journal::index(const Entry& entry) {
  const Extent extent{end_, entry.encoded_size()};
  end_ += extent.length;
  if (entry.kind == Kind::kStudy) {
    study_ = from_bytes<StudyHeader>(entry.payload);
  } else if (entry.kind == Kind::kSeconds) {
    seconds_ = from_bytes<double>(entry.payload);
  } else if (entry.kind == Kind::kFinalState) {
    final_states_[{entry.run, entry.island}] = extent;
    kept_bytes_ += extent.length;
  } else if (entry.kind == Kind::kFailure) {
    if (first_failure_.empty()) first_failure_ = entry.payload;
  } else if (entry.kind == Kind::kFinished || entry.kind == Kind::kTask) {
    finished_.resize(std::max(std::ssize(finished_), entry.run + 1));
    finished_count_ += finished(entry.run) ? 0 : 1;
    finished_[entry.run] = extent;
    kept_bytes_ += extent.length;
    open_.erase(entry.run);
  } else {
    if (entry.kind == Kind::kEvaluations) {
      logs_.insert({{entry.run, entry.island}, extent});
      kept_bytes_ += extent.length;
    }
    if (!finished(entry.run) && open_[entry.run].take(entry, extent)) ++slow_improvements_;
  }
}

bool Journal::mostly_outdated() const {
  constexpr Index kNotWorthCopying = 16 << 20;
  Index live = kept_bytes_;
  for (const auto& [number, run] : open_) {
    for (const Extent extent : run.entries()) live += extent.length;
  }
  return end_ > 2 * live + kNotWorthCopying;
}

void Journal::import(const Journal& other) {
  for (const Extent extent : other.finished_) add(other.bytes_at(extent));
  for (const auto& [key, extent] : other.final_states_) add(other.bytes_at(extent));
  for (const auto& [number, run] : other.open_) {
    for (const Extent extent : run.entries()) add(other.bytes_at(extent));
    add(entry_of(Kind::kProgress, number, 0, run.progress()));
  }
  for (const auto& [key, extent] : other.logs_) add(other.bytes_at(extent));
}

void Journal::supplement(const Journal& other) {
  std::set<std::tuple<Index, Index, Index>> here;
  Index run = -1;
  for (const auto& [key, extent] : other.logs_) {
    if (std::exchange(run, key.first) != key.first) {
      for (const LoggedEvaluation& row : evaluations(run)) {
        here.insert({run, row.island, row.number});
      }
    }
    auto rows = from_bytes<Evaluations>(payload_of(other.bytes_at(extent)));
    std::erase_if(rows, [&](const auto& row) {
      return here.contains({run, row.island, row.number});
    });
    if (!rows.empty()) add(entry_of(Kind::kEvaluations, run, key.second, rows));
  }
  for (const auto& [number, open] : other.open_) {
    for (const Extent extent : open.entries()) {
      const Bytes bytes = other.bytes_at(extent);
      if (std::string_view rest = bytes; pop_entry(rest).kind == Kind::kReplay) add(bytes);
    }
  }
  for (run = 0; run < std::ssize(other.finished_); ++run) {
    if (!finished(run)) add(other.bytes_at(other.finished_[run]));
  }
}

Journal Journal::copy_to(SharedFile file, const StudyHeader& study) const {
  Journal copy(study, std::move(file));
  Bytes failure;
  Entry{Kind::kFailure, 0, 0, first_failure_}.append_to(failure);
  copy.add(failure);
  copy.add(entry_of(Kind::kSeconds, 0, 0, seconds_));
  copy.import(*this);
  return copy;
}

// A run with no final state begins again, and its log answers whatever it asks for again.
Journal Journal::reopened_in(SharedFile file) const {
  Journal rest = *this;
  Bytes reopening;
  for (Index run = 0; run < std::ssize(finished_); ++run) {
    if (!finished(run)) continue;
    auto ended = from_bytes<RunRecord>(record(run));
    if (ended.stopped != "evaluations" && ended.stopped != "generations" &&
        ended.stopped != "time-limit") {
      continue;
    }
    rest.finished_[run] = {};
    ended.stopped = RunRecord::kUnfinished;
    Index states = 0;
    for (; final_states_.contains({run, states}); ++states) {
      const Bytes state = bytes_at(rest.final_states_.extract({run, states}).mapped());
      Entry{Kind::kIsland, run, states, Archipelago::with_seconds(payload_of(state), ended.seconds)}
          .append_to(reopening);
    }
    if (states < ended.islands) {
      ended.evaluations = ended.failed = 0;
      ended.trace.clear();
    }
    reopening += entry_of(Kind::kSnapshot, run, 0, ended);
    if (ended.asynchronous()) {
      reopening += entry_of(Kind::kAsksAndTells, run, 0, AsksAndTells{ended.seconds, {}});
    }
  }
  Journal copy(study_, std::move(file));
  copy.add(reopening);
  copy.import(rest);
  return copy;
}

bool Journal::begun(Index run) const {
  const auto found = open_.find(run);
  return found != open_.end() && found->second.begun();
}

bool Journal::has_work() const {
  return finished_count_ > 0 ||
         std::ranges::any_of(open_, [](const auto& run) { return run.second.has_work(); });
}

std::vector<RunProgress> Journal::progress() const {
  std::vector<RunProgress> all;
  all.reserve(open_.size());
  for (const auto& [number, run] : open_) all.push_back(run.progress());
  return all;
}

double Journal::share_done() const {
  auto runs = static_cast<double>(finished_count_);
  for (const RunProgress& run : progress()) runs += std::min(run.share, 1.0);
  return study_.runs > 0 ? runs / static_cast<double>(study_.runs) : 0.0;
}

Bytes Journal::record(Index run) const { return Bytes(payload_of(bytes_at(finished_.at(run)))); }

Bytes Journal::island_entries(Index run, Index island) const {
  Bytes entries;
  for (const Extent extent : open_.at(run).entries_of(island)) entries += bytes_at(extent);
  for (auto [log, end] = logs_.equal_range({run, island}); log != end; ++log) {
    entries += bytes_at(log->second);
  }
  return entries;
}

Evaluations Journal::evaluations(Index run) const {
  Evaluations all;
  const auto end = logs_.lower_bound({run + 1, 0});
  for (auto log = logs_.lower_bound({run, 0}); log != end; ++log) {
    std::ranges::move(from_bytes<Evaluations>(payload_of(bytes_at(log->second))),
                      std::back_inserter(all));
  }
  merge_claims(all);
  std::ranges::stable_sort(all, {}, [](const auto& e) { return std::pair(e.island, e.number); });
  return all;
}

void Journal::for_each_run(bool with_evaluations,
                           const std::function<void(StoredRun&)>& visit) const {
  const Index end = std::max(std::ssize(finished_), open_.empty() ? 0 : open_.rbegin()->first + 1);
  StoredRun stored;
  for (stored.run = 0; stored.run < end; ++stored.run) {
    const auto open = open_.find(stored.run);
    if (finished(stored.run)) {
      const Bytes bytes = bytes_at(finished_[stored.run]);
      std::string_view rest = bytes;
      const Entry entry = pop_entry(rest);
      if (entry.kind == Kind::kTask) continue;
      load_bytes(entry.payload, stored.record);
    } else if (open != open_.end() && open->second.snapshot().length > 0) {
      load_bytes(payload_of(bytes_at(open->second.snapshot())), stored.record);
      open->second.bring_up_to_date(stored.record);
    } else {
      continue;
    }
    if (with_evaluations) stored.evaluations = evaluations(stored.run);
    visit(stored);
  }
}

void Journal::publish(const Path& path, const std::vector<ActivityTimes>& ranks,
                      bool may_replace) const {
  ResultsWriter results(path, study_);
  for_each_run(true, [&](StoredRun& run) { results.add(run); });
  for (const ActivityTimes& times : ranks) results.add_rank(times);
  for (const auto& [number, run] : open_) {
    for (const Extent extent : run.entries()) results.add_checkpoint(bytes_at(extent));
  }
  for (const auto& [key, extent] : final_states_) {
    if (finished(key.first)) results.add_checkpoint(bytes_at(extent));
  }
  results.commit(may_replace);
}

}  // namespace skerry
