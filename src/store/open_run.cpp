#include "store/open_run.hpp"

#include <algorithm>
#include <cmath>

namespace skerry {
namespace {

using Kind = Entry::Kind;

// A program that answers sooner is no solver that a signal could cut short.
constexpr double kSlowCall = 0.005;

Score score_of(double value, double violation, bool maximize) {
  return std::isnan(violation) ? Score{} : Score{violation, maximize ? -value : value};
}

}  // namespace

bool OpenRun::take(const Entry& entry, Extent extent) {
  if (entry.kind == Kind::kIsland) {
    next_states_[entry.island] = extent;
  } else if (entry.kind == Kind::kSnapshot) {
    take_snapshot(from_bytes<RunRecord>(entry.payload), extent);
  } else if (entry.kind == Kind::kProgress) {
    reported_ = from_bytes<RunProgress>(entry.payload);
  } else if (entry.kind == Kind::kClock) {
    const auto reading = from_bytes<ClockReading>(entry.payload);
    follow(entry.island, {entry.kind, extent, reading.generation});
    seconds_ = std::max(seconds_, reading.seconds);
  } else if (entry.kind == Kind::kAsksAndTells) {
    follow(entry.island, {entry.kind, extent, kUnlimited});
    seconds_ = std::max(seconds_, from_bytes<AsksAndTells>(entry.payload).seconds);
  } else {
    return take_evaluations(entry, extent);
  }
  return false;
}

void OpenRun::take_snapshot(const RunRecord& record, Extent extent) {
  // The snapshot that opens a run has no states, whatever a killed attempt left half written.
  if (record.evaluations > 0) states_ = next_states_;
  next_states_.clear();
  snapshot_ = extent;
  maximize_ = record.maximize;
  reported_.evaluations = record.evaluations;
  reported_.best = record.best;
  reported_.violation = record.violation;
  if (record.asynchronous()) return;  // it has no state, and resumes from all its entries

  saved_evaluations_ = record.evaluations;
  saved_failures_ = record.failed;
  for (const TraceRow& row : record.trace) saved_at_[row.island] = row;
  evaluations_since_ = failures_since_ = 0;
  std::multimap<Index, Sequel> before;
  before.swap(since_);
  for (const auto& [island, sequel] : before) follow(island, sequel);
}

bool OpenRun::take_evaluations(const Entry& entry, Extent extent) {
  Sequel sequel{entry.kind, extent, 0};
  bool improved = false;
  for (auto& evaluation : from_bytes<std::vector<LoggedEvaluation>>(entry.payload)) {
    sequel.reach = std::max(sequel.reach, evaluation.number + 1);
    if (!covered(entry.island, {entry.kind, extent, evaluation.number + 1})) {
      ++sequel.evaluations;
      sequel.failures += std::isnan(evaluation.violation) ? 1 : 0;
    }
    if (entry.kind == Kind::kEvaluations) {
      calls_ += evaluation.outcome.attempts;
      slow_calls_ += evaluation.outcome.seconds > kSlowCall ? 1 : 0;
    }
    if (!logged_beats(evaluation.outputs.at(0), evaluation.violation)) {
      improved = improved || !best_logged_ || best_logged_->outputs != evaluation.outputs;
      best_logged_ = std::move(evaluation);
    }
  }
  follow(entry.island, sequel);
  return improved && 2 * slow_calls_ > calls_ + 1;
}

void OpenRun::follow(Index island, Sequel sequel) {
  if (covered(island, sequel)) return;
  since_.insert({island, sequel});
  evaluations_since_ += sequel.evaluations;
  failures_since_ += sequel.failures;
}

bool OpenRun::covered(Index island, const Sequel& sequel) const {
  const auto saved = saved_at_.find(island);
  if (saved == saved_at_.end()) return false;
  const TraceRow& row = saved->second;
  return sequel.reach <= (sequel.kind == Kind::kClock ? row.generation : row.evaluations);
}

bool OpenRun::logged_beats(double best, double violation) const {
  return best_logged_ && score_of(best_logged_->outputs[0], best_logged_->violation, maximize_) <
                             score_of(best, violation, maximize_);
}

RunProgress OpenRun::progress() const {
  RunProgress progress = reported_;
  progress.evaluations = std::max(progress.evaluations, saved_evaluations_ + evaluations_since_);
  progress.share =
      std::max(progress.share, static_cast<double>(progress.evaluations) / progress.budget);
  if (logged_beats(progress.best, progress.violation)) {
    progress.best = best_logged_->outputs[0];
    progress.violation = best_logged_->violation;
  }
  return progress;
}

void OpenRun::bring_up_to_date(RunRecord& record) const {
  record.evaluations = std::max(record.evaluations, saved_evaluations_ + evaluations_since_);
  record.failed = std::max(record.failed, saved_failures_ + failures_since_);
  record.calls = record.evaluations;
  record.seconds = std::max(record.seconds, seconds_);
  complete(record);
}

void OpenRun::complete(RunRecord& record) const {
  if (calls_ > 0) record.calls = calls_;
  if (!std::isnan(record.standard_error) || !logged_beats(record.best, record.violation)) return;
  record.best = best_logged_->outputs[0];
  record.violation = best_logged_->violation;
  record.x = best_logged_->x;
  const std::span outputs = best_logged_->outputs;
  std::ranges::copy(outputs.subspan(1, record.constraints.size()), record.constraints.begin());
  record.set_responses(outputs.last(record.responses.size()));
}

std::vector<Extent> OpenRun::entries() const {
  std::vector<Extent> all;
  all.reserve(states_.size() + 1 + next_states_.size() + since_.size());
  for (const auto& [island, state] : states_) all.push_back(state);
  if (snapshot_.length > 0) all.push_back(snapshot_);
  for (const auto& [island, state] : next_states_) all.push_back(state);
  for (const auto& [island, sequel] : since_) {
    if (sequel.kind != Kind::kEvaluations) all.push_back(sequel.extent);
  }
  return all;
}

std::vector<Extent> OpenRun::entries_of(Index island) const {
  std::vector<Extent> own;
  if (states_.contains(island)) own.push_back(states_.at(island));
  for (auto [next, end] = since_.equal_range(island); next != end; ++next) {
    if (next->second.kind != Kind::kEvaluations) own.push_back(next->second.extent);
  }
  return own;
}

}  // namespace skerry
