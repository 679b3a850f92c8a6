#include "study/team.hpp"

#include <algorithm>

#include "study/recall.hpp"

namespace skerry {
namespace {

using Kind = Entry::Kind;

// Quick runs are drawn several at a time, about this much work; a hand that drags is given back.
constexpr double kHandSeconds = 0.5;
constexpr double kLongestHand = 1.0;

// The routes of one run's islands on this rank, and the states that they resume from.
class Routes {
 public:
  Routes(Session& session, Station& station, Sharer* sharer, const RunPlan& plan, Ticket ticket)
      : session_(session),
        station_(station),
        sharer_(sharer),
        ticket_(ticket),
        open_(station.open(plan)),
        direct_(*open_->objective) {}

  Executor& of(Index island) {
    const Problem& problem = *open_->problem;
    Executor* executor = &direct_;
    if (problem.kind != Problem::Kind::kFormula) {
      executor = &to_station_.emplace_back(station_, *open_, Origin{ticket_.run, island}, sharer_);
    }
    if (ticket_.begun == 0 && problem.kind != Problem::Kind::kProgram) return *executor;
    Recall& recall = recalls_.emplace_back(problem, *executor);
    if (ticket_.begun != 0) fetch(island, recall);
    return recall.useful() ? recall : *executor;
  }

  void load_states(Archipelago& islands) {
    for (const auto& [island, state] : std::exchange(states_, {})) islands.load(island, state);
  }

 private:
  void fetch(Index island, Recall& recall) {
    const Bytes entries = ask_office(
        session_, {.want = Request::Want::kIsland, .run = ticket_.run, .island = island});
    for (std::string_view rest = entries; !rest.empty();) {
      const Entry entry = pop_entry(rest);
      if (entry.kind == Kind::kIsland) {
        states_[island] = entry.payload;
      } else {
        recall.remember(entry);
      }
    }
  }

  Session& session_;
  Station& station_;
  Sharer* sharer_;
  Ticket ticket_;
  std::shared_ptr<OpenProblem> open_;
  DirectExecutor direct_;
  std::list<StationRoute> to_station_;
  std::list<Recall> recalls_;
  std::map<Index, Bytes> states_;
};

}  // namespace

void Team::work() {
  while (const auto ticket = next_ticket()) run(*ticket);
}

std::optional<Ticket> Team::next_ticket() {
  std::array<double, 2> shared{-1.0, 0.0};
  if (const auto ticket = leads() ? draw_ticket() : std::nullopt) {
    if (ticket->begun == 0) announce(ticket->run);
    shared = {static_cast<double>(ticket->run), static_cast<double>(ticket->begun)};
  }
  const ActivityScope scope(Activity::kWaiting);
  communicator_.broadcast(shared, 0);
  if (shared[0] < 0.0) return std::nullopt;
  return Ticket{static_cast<Index>(shared[0]), static_cast<Index>(shared[1])};
}

std::optional<Ticket> Team::draw_ticket() {
  const double elapsed = now() - dealt_at_;
  if (played_ == std::ssize(hand_) || elapsed > kLongestHand) {
    const auto played = static_cast<double>(played_);
    const double wanted = std::clamp(played * kHandSeconds / elapsed, 1.0, 1.0 + 8.0 * played);
    hand_ =
        from_bytes<std::vector<Ticket>>(ask({.want = Request::Want::kTickets,
                                             .tickets = static_cast<Index>(wanted),
                                             .unused = {hand_.begin() + played_, hand_.end()}}));
    played_ = 0;
    dealt_at_ = now();
  }
  return hand_.empty() ? std::nullopt : std::optional(hand_[played_++]);
}

// A slow run's evaluations reach the journal long before its first snapshot, and the office needs
// to know what they belong to.
void Team::announce(Index run) {
  const RunPlan plan = runs_.plan(run);
  if (plan.problem->kind == Problem::Kind::kFormula) return;
  if (!station_.open(plan)->is_journalled()) return;
  entries_ += entry_of(Kind::kSnapshot, run, 0, describe(plan));
  report_progress(run, plan, {}, 0.0);
  ask({Request::Want::kReceipt});
}

void Team::run(Ticket ticket) {
  const RunPlan plan = runs_.plan(ticket.run);
  Routes routes(session_, station_, sharer_, plan, ticket);
  Archipelago islands(plan, communicator_,
                      [&routes](Index k) -> Executor& { return routes.of(k); });
  routes.load_states(islands);
  const auto tell_progress = [&] {
    report_progress(ticket.run, plan, islands.status(), islands.seconds());
    ask({});
  };
  if (leads() && ticket.begun != 0) tell_progress();

  const std::function<bool()> asked_to_save = [this] {
    return leads() && session_.snapshot_calls() != snapshots_served_;
  };
  while (true) {
    const bool saving = islands.advance(asked_to_save);
    if (islands.stopped()) break;
    if (saving) save_snapshot(ticket.run, islands);
    if (leads() && session_.progress_calls() != progress_served_) tell_progress();
  }
  const RunRecord record = islands.record();
  if (leads()) Entry{Kind::kFinished, ticket.run, 0, to_bytes(record)}.append_to(entries_);
}

// Islands go to the office one by one, so no rank ever holds them all. record() waits for every
// rank's receipts, so the entry that makes their states count comes last.
void Team::save_snapshot(Index run, Archipelago& islands) {
  constexpr std::size_t kMessageBytes = 1 << 20;
  snapshots_served_ = session_.snapshot_calls();
  for (Index i = 0; i < islands.island_count(); ++i) {
    const Index island = islands.first_island() + i;
    Entry{Kind::kIsland, run, island, islands.save(island)}.append_to(entries_);
    if (entries_.size() > kMessageBytes || i + 1 == islands.island_count()) {
      ask({Request::Want::kReceipt});
    }
  }
  const RunRecord record = islands.record();
  if (!leads()) return;
  entries_ += entry_of(Kind::kSnapshot, run, 0, record);
  ask({.want = Request::Want::kReceipt, .ends_snapshot = true});
}

void Team::report_progress(Index run, const RunPlan& plan, const RunStatus& standing,
                           double seconds) {
  progress_served_ = session_.progress_calls();
  const Limits& limits = plan.limits;
  RunProgress progress;
  progress.evaluations = standing.evaluations;
  progress.budget = static_cast<double>(limits.evaluations);
  progress.share =
      std::max(seconds / limits.seconds, static_cast<double>(standing.generation) /
                                             static_cast<double>(limits.generations + 1));
  if (!standing.best.failed()) {
    progress.best = plan.problem->sign() * standing.best.value;
    progress.violation = standing.best.violation;
  }
  entries_ += entry_of(Kind::kProgress, run, 0, progress);
}

Bytes Team::ask(Request request) {
  request.entries.swap(entries_);
  Bytes answer = ask_office(session_, request);
  request.entries.swap(entries_);  // keeps the buffer's memory
  entries_.clear();
  return answer;
}

}  // namespace skerry
