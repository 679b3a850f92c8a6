#include "skerry/store/ledger.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "skerry/core/archive.hpp"

namespace skerry {
namespace {

using Kind = Entry::Kind;
using Evaluations = std::vector<LoggedEvaluation>;

std::string_view payload_of(std::string_view entry) { return pop_entry(entry).payload; }

Score score_of(double value, double violation, bool maximize) {
  return std::isnan(violation) ? Score{} : Score{violation, maximize ? -value : value};
}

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

void Ledger::import(ResultsReader& results) {
  scan_entries([&](Index offset, Index length) { return results.checkpoint(offset, length); },
               [&](std::string_view entry) { add(entry); });
  while (const auto stored = results.next()) {
    if (stored->record.finished()) add(entry_of(Kind::kFinished, stored->run, 0, stored->record));
    std::map<Index, Evaluations> by_island;
    for (const auto& evaluation : stored->evaluations)
      by_island[evaluation.island].push_back(evaluation);
    for (const auto& [island, log] : by_island) {
      add(entry_of(Kind::kEvaluations, stored->run, island, log));
    }
  }
}

void Ledger::add(std::string_view entries) {
  journal_.write(end_, entries);
  while (!entries.empty()) index(pop_entry(entries));
}

void Ledger::index(const Entry& entry) {
  const Extent extent{end_, entry.encoded_size()};
  end_ += extent.length;
  if (entry.kind == Kind::kStudy) {
    study_ = from_bytes<StudyHeader>(entry.payload);
  } else if (entry.kind == Kind::kFailure) {
    if (first_failure_.empty()) first_failure_ = entry.payload;
  } else if (entry.kind == Kind::kFinished || entry.kind == Kind::kTask) {
    finished_.resize(std::max(std::ssize(finished_), entry.run + 1));
    finished_[entry.run] = extent;
    ++finished_count_;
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

void Ledger::Open::take(const Entry& entry, Extent extent) {
  if (entry.kind == Kind::kIsland) {
    next_islands[entry.island] = extent;
  } else if (entry.kind == Kind::kSnapshot) {
    const auto record = from_bytes<RunRecord>(entry.payload);
    // The snapshot that opens a run has no states, whatever a killed attempt left half written.
    if (record.evaluations > 0) islands = next_islands;
    next_islands.clear();
    snapshot = extent;
    maximize = record.maximize;
    reported.evaluations = record.evaluations;
    reported.best = record.best;
    reported.violation = record.violation;
  } else if (entry.kind == Kind::kProgress) {
    reported = from_bytes<RunProgress>(entry.payload);
  } else {
    if (entry.kind == Kind::kReplay) replay.insert({entry.island, extent});
    for (LoggedEvaluation& evaluation : from_bytes<Evaluations>(entry.payload)) {
      ++logged;
      logged_failures += std::isnan(evaluation.violation) ? 1 : 0;
      if (score_of(evaluation.outputs.at(0), evaluation.violation, maximize) <
          best_logged_score()) {
        best_logged = std::move(evaluation);
      }
    }
  }
}

Score Ledger::Open::best_logged_score() const {
  return best_logged ? score_of(best_logged->outputs[0], best_logged->violation, maximize)
                     : Score{};
}

// The entries that unfinished runs need, in an order that gives the same index when added again.
template <class Self, class Visit>
void Ledger::for_each_open_entry(Self& self, Visit visit) {
  for (auto& [number, run] : self.open_) {
    for (auto& [island, extent] : run.islands) visit(extent);
    if (run.snapshot.length > 0) visit(run.snapshot);
    for (auto& [island, extent] : run.next_islands) visit(extent);
    for (auto& [island, extent] : run.replay) visit(extent);
  }
}

bool Ledger::mostly_outdated() const {
  constexpr Index kNotWorthCopying = 16 << 20;
  Index live = kept_bytes_;
  for_each_open_entry(*this, [&live](Extent extent) { live += extent.length; });
  return end_ > 2 * live + kNotWorthCopying;
}

Ledger Ledger::copy_to(File journal) const {
  Ledger copy(study_, std::move(journal));
  copy.first_failure_ = first_failure_;
  const auto take = [&](Extent extent) { copy.add(read(extent)); };
  for (const Extent extent : finished_) take(extent);
  for_each_open_entry(*this, take);
  for (const auto& [key, extent] : logs_) take(extent);
  for (const auto& [number, run] : open_) copy.open_[number].reported = run.reported;
  return copy;
}

bool Ledger::begun(Index run) const {
  const auto found = open_.find(run);
  return found != open_.end() && (!found->second.islands.empty() || found->second.logged > 0);
}

bool Ledger::has_work() const {
  return finished_count_ > 0 ||
         std::ranges::any_of(open_, [this](const auto& run) { return begun(run.first); });
}

std::vector<RunProgress> Ledger::progress() const {
  std::vector<RunProgress> all;
  for (const auto& [number, run] : open_) {
    RunProgress& progress = all.emplace_back(run.reported);
    progress.evaluations = std::max(progress.evaluations, run.logged);
    progress.share =
        std::max(progress.share, static_cast<double>(progress.evaluations) / progress.budget);
    if (run.best_logged_score() < score_of(progress.best, progress.violation, run.maximize)) {
      progress.best = run.best_logged->outputs[0];
      progress.violation = run.best_logged->violation;
    }
  }
  return all;
}

Bytes Ledger::record(Index run) const { return Bytes(payload_of(read(finished_.at(run)))); }

Bytes Ledger::island_entries(Index run, Index island) const {
  Bytes entries;
  const auto take = [&](auto range) {
    for (; range.first != range.second; ++range.first) entries += read(range.first->second);
  };
  take(open_.at(run).islands.equal_range(island));
  take(open_.at(run).replay.equal_range(island));
  take(logs_.equal_range({run, island}));
  return entries;
}

// The snapshot, brought up to date with what has been logged since.
RunRecord Ledger::unfinished_record(const Open& run) const {
  auto record = from_bytes<RunRecord>(payload_of(read(run.snapshot)));
  record.evaluations = std::max(record.evaluations, run.logged);
  record.failed = std::max(record.failed, run.logged_failures);
  if (run.best_logged_score() < score_of(record.best, record.violation, run.maximize)) {
    const LoggedEvaluation& best = *run.best_logged;
    record.best = best.outputs[0];
    record.violation = best.violation;
    record.x = best.x;
    record.constraints.assign(best.outputs.begin() + 1, best.outputs.end());
  }
  return record;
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
    } else if (open != open_.end() && open->second.snapshot.length > 0) {
      stored.record = unfinished_record(open->second);
    } else {
      continue;
    }
    if (with_evaluations) stored.evaluations = evaluations(stored.run);
    visit(stored);
  }
}

void Ledger::publish(const Path& path, const std::vector<Timesheet>& ranks,
                     bool may_replace) const {
  ResultsWriter results(path, study_);
  for_each_run(true, [&](StoredRun& run) { results.add(run); });
  for (const Timesheet& times : ranks) results.add_rank(times);
  for_each_open_entry(*this, [&](Extent extent) { results.add_checkpoint(read(extent)); });
  results.commit(may_replace);
}

}  // namespace skerry
