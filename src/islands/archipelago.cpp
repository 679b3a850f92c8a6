#include "islands/archipelago.hpp"

#include <algorithm>

#include "core/subnormals.hpp"

namespace skerry {
namespace {

// Long intervals are cut into epochs, so that stops and checkpoints need not wait for an exchange.
constexpr Index kLongestEpoch = 50;
constexpr Index kUsualHistoryRows = 1024;

std::deque<Island> make_islands(const RunPlan& plan, Index first, Index count,
                                const std::function<Executor&(Index)>& executor_of,
                                const News& news) {
  const std::vector<Index> shares = plan.layout.shares(plan.limits.evaluations);
  std::deque<Island> islands;
  for (Index k = first; k < first + count; ++k) {
    islands.emplace_back(plan, k, shares[k], executor_of(k), news);
  }
  return islands;
}

}  // namespace

// What an island tells all the others after an epoch. It is all doubles, and is followed by the
// scores that the exchange wants and by the evaluations of each generation.
struct Archipelago::Report {
  enum Flag { kRaised = 1, kAtTarget = 2, kOutOfTime = 4, kUnfinished = 8, kExhausted = 16 };

  Score best;
  double failures;
  double flags;

  Score* scores() { return reinterpret_cast<Score*>(this + 1); }
};

Archipelago::Archipelago(const RunPlan& plan, Communicator& communicator,
                         const std::function<Executor&(Index)>& executor_of)
    : plan_(plan),
      communicator_(communicator),
      blocks_{plan.layout.islands, communicator.size()},
      first_(blocks_.first(communicator.rank())),
      news_(plan.problem->space.box().dimension()),
      islands_(make_islands(plan, first_, blocks_.size(communicator.rank()), executor_of, news_)),
      exchange_(plan, communicator, islands_, news_),
      interval_(exchange_.most_reported() > 0 || plan.layout.islands > 1 ? plan.layout.interval
                                                                         : Traits{}.interval),
      costs_offset_(Index{sizeof(Report) / sizeof(double)} + 2 * exchange_.most_reported()),
      width_(costs_offset_ + padded(std::min(interval_, kLongestEpoch))),
      reports_(width_ * plan.layout.islands),
      histories_(islands_.size()),
      flushing_(!needs_subnormals(plan.problem->space.box())) {
  const double origin = now();
  for (Island& island : islands_) island.set_origin(origin);
  for (auto& history : histories_) history.reserve(kUsualHistoryRows);
}

Archipelago::Report& Archipelago::report(Index island) {
  return *reinterpret_cast<Report*>(&reports_[island * width_]);
}

bool Archipelago::advance(const std::function<bool()>& flag) {
  const bool starting = status_.generation < 0;
  const Index to_exchange = starting ? 1 : interval_ - status_.generation % interval_;
  const Index generations = std::min(to_exchange, kLongestEpoch);
  // A deal also comes before generation 1.
  const bool exchanging = exchange_.most_reported() > 0 && generations == to_exchange &&
                          (!starting || deals(plan_.layout.migration));

  evolve(generations);
  write_reports(flag && flag(), exchanging);
  communicator_.share(reports_, width_);
  number_improvements(generations);
  const unsigned flags = read_reports();
  status_.generation += generations;
  stopped_ = reason_to_stop(flags);
  if (exchanging && !stopped()) exchange_.run(report(0).scores(), width_ / 2, status_.generation);
  return (flags & Report::kRaised) != 0;
}

void Archipelago::evolve(Index generations) {
  const auto mode = Subnormals::flush(flushing_);
  // Against the clock, islands take turns so that each gets its part of the time. Otherwise each
  // runs its whole epoch while its population is in the cache.
  const Index turn = plan_.limits.seconds < kInfinity ? 1 : generations;
  for (Index done = 0; done < generations; done += turn) {
    Index k = first_;
    for (Island& island : islands_) {
      for (Index g = done; g < done + turn; ++g) {
        const Index before = island.evaluator().evaluations();
        if (status_.generation < 0) {
          island.start();
        } else {
          island.step();
        }
        cost(k, g) = static_cast<double>(island.evaluator().evaluations() - before);
      }
      ++k;
    }
  }
}

void Archipelago::write_reports(bool flag, bool exchanging) {
  Index i = 0;
  for (const Island& island : islands_) {
    Report& ours = report(first_ + i);
    ours.best = island.evaluator().best_score();
    ours.failures = static_cast<double>(island.evaluator().failures());
    ours.flags = (flag ? Report::kRaised : 0) | (island.reached_target() ? Report::kAtTarget : 0) |
                 (island.finished() ? 0 : Report::kUnfinished) |
                 (island.out_of_time() ? Report::kOutOfTime : 0) |
                 (island.exhausted() ? Report::kExhausted : 0);
    if (exchanging) exchange_.report(i, ours.scores());
    ++i;
  }
}

// Renumbers our islands' improvements from their own evaluation counts to the run's, which go by
// generation, then island, then slot. Also adds the epoch's evaluations to the status.
void Archipelago::number_improvements(Index generations) {
  std::array<double, kLongestEpoch> next;  // the run's count before the next island's generation g
  std::fill_n(next.begin(), generations, 0.0);
  const auto pass = [&](Index k) {
    for (Index g = 0; g < generations; ++g) next[g] += cost(k, g);
  };
  for (Index k = 0; k < blocks_.items; ++k) pass(k);
  const Index before = status_.evaluations;
  for (Index g = 0; g < generations; ++g) {
    const auto in_generation = static_cast<Index>(next[g]);
    next[g] = static_cast<double>(status_.evaluations - before);
    status_.evaluations += in_generation;
  }

  for (Index k = 0; k < first_; ++k) pass(k);
  Index k = first_;
  for (Island& island : islands_) {
    Index own = island.evaluator().evaluations();  // becomes its count before generation g
    for (Index g = 0; g < generations; ++g) own -= static_cast<Index>(cost(k, g));
    Index g = 0;
    for (const auto& [evaluations, score] : island.evaluator().improvements()) {
      while (evaluations > own + static_cast<Index>(cost(k, g))) {
        own += static_cast<Index>(cost(k, g++));
      }
      // Only what beats the last epoch's best can be an improvement for the run.
      if (score < status_.best) {
        const Index number = before + static_cast<Index>(next[g]) + evaluations - own;
        append_thinned(histories_[k - first_], {number, score});
      }
    }
    island.evaluator().improvements().clear();
    pass(k++);
  }
}

unsigned Archipelago::read_reports() {
  unsigned flags = 0;
  status_.failures = 0;
  for (Index k = 0; k < blocks_.items; ++k) {
    const Report& theirs = report(k);
    flags |= static_cast<unsigned>(theirs.flags);
    status_.failures += static_cast<Index>(theirs.failures);
    if (theirs.best < status_.best) {
      status_.best = theirs.best;
      status_.best_island = k;
    }
  }
  return flags;
}

std::string_view Archipelago::reason_to_stop(unsigned flags) const {
  if ((flags & Report::kAtTarget) != 0) return "target";
  if ((flags & Report::kExhausted) != 0) return "exhausted";
  if (status_.evaluations >= plan_.limits.evaluations) return "evaluations";
  if ((flags & Report::kOutOfTime) != 0) return "time-limit";
  if ((flags & Report::kUnfinished) == 0) return "generations";
  if (gives_up(status_.best, status_.failures)) return "failures";
  return {};
}

RunRecord Archipelago::record() {
  Contribution ours;
  for (Index i = 0; i < island_count(); ++i) {
    ours.add(islands_[i], exchange_.log(i), histories_[i]);
    if (first_ + i == status_.best_island) ours.add_best(islands_[i].evaluator());
  }
  return assemble(plan_, std::move(ours), communicator_, status_, stopped_);
}

void Archipelago::fields(Index island, Archive& archive) {
  const Index i = island - first_;
  archive("standing", status_);
  archive("news", news_);
  archive("island", islands_[i]);
  archive.skip_to("history");  // past the tactics of 0.1.1's auto
  archive("history", histories_[i]);
  archive("logged", exchange_.thinning());
  archive("migrations", exchange_.log(i));
}

Bytes Archipelago::save(Index island) {
  return with_seconds(save_final(island), islands_[island - first_].seconds());
}

Bytes Archipelago::with_seconds(std::string_view final_state, double seconds) {
  Bytes state;
  Archive::saving_to(state)("seconds", seconds);
  return state += final_state;
}

Bytes Archipelago::save_final(Index island) {
  Bytes state;
  Archive archive = Archive::saving_to(state);
  fields(island, archive);
  return state;
}

void Archipelago::load(Index island, std::string_view state) {
  Archive archive = Archive::loading_from(state);
  double seconds = 0.0;
  archive("seconds", seconds);
  fields(island, archive);
  islands_[island - first_].set_origin(now() - seconds);
}

RunRecord run_alone(const RunPlan& plan) {
  const auto objective = plan.problem->open();
  DirectExecutor executor(*objective);
  Communicator alone;
  Archipelago archipelago(plan, alone, [&executor](Index) -> Executor& { return executor; });
  while (!archipelago.stopped()) archipelago.advance();
  return archipelago.record();
}

}  // namespace skerry
