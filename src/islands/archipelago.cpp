#include "islands/archipelago.hpp"

#include <algorithm>

#include "core/subnormals.hpp"
#include "islands/assembly.hpp"

namespace skerry {
namespace {

// Long intervals are cut into epochs, so that stops and checkpoints need not wait for an exchange.
constexpr Index kLongestEpoch = 50;
constexpr Index kFailuresBeforeGivingUp = 1000;
constexpr Index kUsualHistoryRows = 1024;

std::deque<Island> make_islands(const RunPlan& plan, Index first, Index count,
                                const std::function<Route&(Index)>& route_of, const News& news) {
  const std::vector<Index> shares = plan.layout.shares(plan.limits.evaluations);
  std::deque<Island> islands;
  for (Index k = first; k < first + count; ++k) {
    islands.emplace_back(plan, k, shares[k], route_of(k), news);
  }
  return islands;
}

// Whether a width is so small that steps below 2e-308 matter.
bool needs_subnormals(const Box& box) {
  return std::ranges::min(box.width().coordinates()) < 1e-290;
}

}  // namespace

// What an island tells all the others after an epoch. It is all doubles, and is followed by the
// scores that the exchange wants and by the evaluations of each generation.
struct Archipelago::Report {
  enum Flag { kRaised = 1, kAtTarget = 2, kOutOfTime = 4, kUnfinished = 8 };

  Score best;
  double failures;
  double flags;

  Score* scores() { return reinterpret_cast<Score*>(this + 1); }
};

Archipelago::Archipelago(const RunPlan& plan, Fabric& fabric,
                         const std::function<Route&(Index)>& route_of)
    : plan_(plan),
      fabric_(fabric),
      blocks_{plan.layout.islands, fabric.size()},
      first_(blocks_.first(fabric.rank())),
      news_(plan.problem->space.box().dimension()),
      islands_(make_islands(plan, first_, blocks_.size(fabric.rank()), route_of, news_)),
      exchange_(plan, fabric, islands_, news_),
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
  const bool starting = standing_.generation < 0;
  const Index to_exchange = starting ? 1 : interval_ - standing_.generation % interval_;
  const Index generations = std::min(to_exchange, kLongestEpoch);
  // A deal also comes before generation 1.
  const bool exchanging = exchange_.most_reported() > 0 && generations == to_exchange &&
                          (!starting || deals(plan_.layout.migration));

  evolve(generations);
  write_reports(flag && flag(), exchanging);
  fabric_.share(reports_, width_);
  number_improvements(generations);
  const unsigned flags = read_reports();
  standing_.generation += generations;
  stopped_ = reason_to_stop(flags);
  if (exchanging && !stopped()) exchange_.run(report(0).scores(), width_ / 2, standing_.generation);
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
        if (standing_.generation < 0) {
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
                 (island.out_of_time() ? Report::kOutOfTime : 0);
    if (exchanging) exchange_.report(i, ours.scores());
    ++i;
  }
}

// Renumbers our islands' improvements from their own evaluation counts to the run's, which go by
// generation, then island, then slot. Also adds the epoch's evaluations to the standing.
void Archipelago::number_improvements(Index generations) {
  std::array<double, kLongestEpoch> next;  // the run's count before the next island's generation g
  std::fill_n(next.begin(), generations, 0.0);
  const auto pass = [&](Index k) {
    for (Index g = 0; g < generations; ++g) next[g] += cost(k, g);
  };
  for (Index k = 0; k < blocks_.items; ++k) pass(k);
  const Index before = standing_.evaluations;
  for (Index g = 0; g < generations; ++g) {
    const auto in_generation = static_cast<Index>(next[g]);
    next[g] = static_cast<double>(standing_.evaluations - before);
    standing_.evaluations += in_generation;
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
      if (score < standing_.best) {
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
  standing_.failures = 0;
  for (Index k = 0; k < blocks_.items; ++k) {
    const Report& theirs = report(k);
    flags |= static_cast<unsigned>(theirs.flags);
    standing_.failures += static_cast<Index>(theirs.failures);
    if (theirs.best < standing_.best) {
      standing_.best = theirs.best;
      standing_.best_island = k;
    }
  }
  return flags;
}

std::string_view Archipelago::reason_to_stop(unsigned flags) const {
  if ((flags & Report::kAtTarget) != 0) return "target";
  if (standing_.evaluations >= plan_.limits.evaluations) return "evaluations";
  if ((flags & Report::kOutOfTime) != 0) return "time-limit";
  if ((flags & Report::kUnfinished) == 0) return "generations";
  if (standing_.best.failed() && standing_.failures >= kFailuresBeforeGivingUp) return "failures";
  return {};
}

RunRecord Archipelago::record() {
  Contribution ours;
  for (Index i = 0; i < island_count(); ++i) {
    ours.add(islands_[i], exchange_.log(i), histories_[i]);
    if (first_ + i == standing_.best_island) ours.add_best(islands_[i].evaluator());
  }
  RunRecord record = assemble(plan_, std::move(ours), fabric_);
  if (stopped()) record.stopped = stopped_;
  record.evaluations = standing_.evaluations;
  record.failed = standing_.failures;
  if (!standing_.best.failed()) {
    record.best = plan_.problem->sign() * standing_.best.value;
    record.violation = standing_.best.violation;
  }
  // After a resume, each island has recalled the time up to its own last generation.
  for (const Island& island : islands_) record.seconds = std::max(record.seconds, island.seconds());
  return record;
}

void Archipelago::fields(Index island, Archive& archive) {
  const Index i = island - first_;
  double elapsed = islands_[i].seconds();
  archive("seconds", elapsed);
  archive("standing", standing_);
  archive("news", news_);
  archive("island", islands_[i]);
  archive("history", histories_[i]);
  archive("logged", exchange_.thinning());
  archive("migrations", exchange_.log(i));
  if (archive.loading()) islands_[i].set_origin(now() - elapsed);
}

Bytes Archipelago::save(Index island) {
  Bytes state;
  Archive archive = Archive::saving_to(state);
  fields(island, archive);
  return state;
}

void Archipelago::load(Index island, std::string_view state) {
  Archive archive = Archive::loading_from(state);
  fields(island, archive);
}

RunRecord run_alone(const RunPlan& plan) {
  const auto objective = plan.problem->open();
  DirectRoute route(*objective);
  Fabric alone;
  Archipelago archipelago(plan, alone, [&route](Index) -> Route& { return route; });
  while (!archipelago.stopped()) archipelago.advance();
  return archipelago.record();
}

}  // namespace skerry
