#include "store/ledger.hpp"

#include <fcntl.h>

#include <algorithm>

#include "skerry/core/errors.hpp"

namespace skerry {
namespace {

using Kind = Entry::Kind;
using Evaluations = std::vector<LoggedEvaluation>;

std::string_view payload_of(std::string_view entry) { return pop_entry(entry).payload; }

}  // namespace

Ledger::Ledger(const StudyHeader& study, File journal) : journal_(std::move(journal)) {
  add(entry_of(Kind::kStudy, 0, 0, study));
}

std::optional<Ledger> Ledger::from_journal(File journal) {
  Ledger ledger;
  ledger.journal_ = std::move(journal);
  scan_entries([&](Index offset, Index length) { return ledger.journal_.read(offset, length); },
               [&](std::string_view entry) { ledger.index(pop_entry(entry)); });
  if (ledger.end_ == 0) return std::nullopt;
  return ledger;
}

std::optional<Ledger> Ledger::beside(const Path& output) {
  try {
    return from_journal(File(journal_path(output), O_RDONLY));
  } catch (const InputError&) {
    throw;
  } catch (const std::runtime_error&) {
    return std::nullopt;  // there is none, or its job has just finished
  }
}

void Ledger::import(ResultsReader& results) {
  scan_entries([&](Index offset, Index length) { return results.checkpoint(offset, length); },
               [&](std::string_view entry) { add(entry); });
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

void Ledger::add(std::string_view entries) {
  journal_.write(end_, entries);
  Bytes amended;
  while (!entries.empty()) {
    const Entry entry = pop_entry(entries);
    if (entry.kind == Kind::kFinished) amended += with_logged_best(entry);
    index(entry);
  }
  if (!amended.empty()) add(amended);
}

// A run resumed by another build or processor may take another path, and miss the best point that
// it had already found. Empty if it did not.
Bytes Ledger::with_logged_best(const Entry& finished) const {
  const auto open = open_.find(finished.run);
  if (open == open_.end()) return {};
  auto record = from_bytes<RunRecord>(finished.payload);
  return open->second.offer_best(record) ? entry_of(Kind::kFinished, finished.run, 0, record) : "";
}

void Ledger::index(const Entry& entry) {
  const Extent extent{end_, entry.encoded_size()};
  end_ += extent.length;
  if (entry.kind == Kind::kStudy) {
    study_ = from_bytes<StudyHeader>(entry.payload);
  } else if (entry.kind == Kind::kSeconds) {
    seconds_ = from_bytes<double>(entry.payload);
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
    if (!finished(entry.run)) open_[entry.run].take(entry, extent);
  }
}

bool Ledger::mostly_outdated() const {
  constexpr Index kNotWorthCopying = 16 << 20;
  Index live = kept_bytes_;
  for (const auto& [number, run] : open_) {
    for (const Extent extent : run.entries()) live += extent.length;
  }
  return end_ > 2 * live + kNotWorthCopying;
}

void Ledger::import(const Ledger& other) {
  for (const Extent extent : other.finished_) add(other.read(extent));
  for (const auto& [number, run] : other.open_) {
    for (const Extent extent : run.entries()) add(other.read(extent));
    add(entry_of(Kind::kProgress, number, 0, run.progress()));
  }
  for (const auto& [key, extent] : other.logs_) add(other.read(extent));
}

Ledger Ledger::copy_to(File journal) const {
  Ledger copy(study_, std::move(journal));
  copy.first_failure_ = first_failure_;
  copy.add(entry_of(Kind::kSeconds, 0, 0, seconds_));
  copy.import(*this);
  return copy;
}

bool Ledger::begun(Index run) const {
  const auto found = open_.find(run);
  return found != open_.end() && found->second.begun();
}

bool Ledger::has_work() const {
  return finished_count_ > 0 ||
         std::ranges::any_of(open_, [this](const auto& run) { return begun(run.first); });
}

std::vector<RunProgress> Ledger::progress() const {
  std::vector<RunProgress> all;
  all.reserve(open_.size());
  for (const auto& [number, run] : open_) all.push_back(run.progress());
  return all;
}

Bytes Ledger::record(Index run) const { return Bytes(payload_of(read(finished_.at(run)))); }

Bytes Ledger::island_entries(Index run, Index island) const {
  Bytes entries;
  for (const Extent extent : open_.at(run).entries_of(island)) entries += read(extent);
  for (auto [log, end] = logs_.equal_range({run, island}); log != end; ++log) {
    entries += read(log->second);
  }
  return entries;
}

Evaluations Ledger::evaluations(Index run) const {
  Evaluations all;
  const auto end = logs_.lower_bound({run + 1, 0});
  for (auto log = logs_.lower_bound({run, 0}); log != end; ++log) {
    std::ranges::move(from_bytes<Evaluations>(payload_of(read(log->second))),
                      std::back_inserter(all));
  }
  std::ranges::stable_sort(all, {}, [](const auto& e) { return std::pair(e.island, e.number); });
  return all;
}

void Ledger::for_each_run(bool with_evaluations,
                          const std::function<void(StoredRun&)>& visit) const {
  const Index end = std::max(std::ssize(finished_), open_.empty() ? 0 : open_.rbegin()->first + 1);
  StoredRun stored;
  for (stored.run = 0; stored.run < end; ++stored.run) {
    const auto open = open_.find(stored.run);
    if (finished(stored.run)) {
      const Bytes bytes = read(finished_[stored.run]);
      std::string_view rest = bytes;
      const Entry entry = pop_entry(rest);
      if (entry.kind == Kind::kTask) continue;
      load_bytes(entry.payload, stored.record);
    } else if (open != open_.end() && open->second.snapshot().length > 0) {
      load_bytes(payload_of(read(open->second.snapshot())), stored.record);
      open->second.bring_up_to_date(stored.record);
    } else {
      continue;
    }
    if (with_evaluations) stored.evaluations = evaluations(stored.run);
    visit(stored);
  }
}

void Ledger::publish(const Path& path, const std::vector<ActivityTimes>& ranks,
                     bool may_replace) const {
  ResultsWriter results(path, study_);
  for_each_run(true, [&](StoredRun& run) { results.add(run); });
  for (const ActivityTimes& times : ranks) results.add_rank(times);
  for (const auto& [number, run] : open_) {
    for (const Extent extent : run.entries()) results.add_checkpoint(read(extent));
  }
  results.commit(may_replace);
}

}  // namespace skerry
