#include "islands/exchange.hpp"

#include <algorithm>
#include <numeric>

#include "core/activity.hpp"

namespace skerry {
namespace {

constexpr Index kUsualLogRows = 256;

std::vector<Index> reported_sizes(const Layout& layout) {
  std::vector<Index> sizes(layout.islands, 0);
  if (layout.migration == Migration::kNone) return sizes;
  for (Index k = 0; k < layout.islands; ++k) {
    if (deals(layout.migration)) {
      sizes[k] = layout.role(k).members;
    } else if (layout.islands > 1) {
      sizes[k] = layout.migrants;
    }
  }
  return sizes;
}

}  // namespace

Exchange::Exchange(const RunPlan& plan, Communicator& communicator, std::deque<Island>& ours,
                   News& news)
    : plan_(plan),
      communicator_(communicator),
      news_(news),
      blocks_{plan.layout.islands, communicator.size()},
      first_(blocks_.first(communicator.rank())),
      sizes_(reported_sizes(plan.layout)),
      most_reported_(std::ranges::max(sizes_)),
      planner_(plan.layout.migration, sizes_),
      scores_(std::reduce(sizes_.begin(), sizes_.end())),
      slots_(ours.size() * most_reported_),
      vacated_(ours.size()),
      inbox_(plan.problem->space.box().dimension(), std::ssize(slots_)),
      sums_(inbox_.dimension(), plan.layout.migration == Migration::kGroup ? std::ssize(ours) : 0),
      logs_(ours.size()) {
  for (Island& island : ours) {
    islands_.push_back(&island);
    order_.resize(std::max(std::ssize(order_), island.population().size()));
  }
  if (most_reported_ > 0) {
    for (auto& log : logs_) log.reserve(kUsualLogRows);
  }
}

void Exchange::report(Index i, Score* scores) {
  const Scores& f = islands_[i]->population().f;
  if (deals(plan_.layout.migration)) {
    std::ranges::copy(f, scores);
    return;
  }
  if (most_reported_ == 1) {
    order_[0] = best_of(f);
  } else {
    order_.resize(std::max(order_.size(), f.size()));
    rank(f, order_);
  }
  // A population that has shrunk reports failed scores, which never travel.
  for (Index q = 0; q < most_reported_; ++q) {
    const bool present = q < std::ssize(f);
    slots_[i * most_reported_ + q] = present ? order_[q] : 0;
    scores[q] = present ? f[order_[q]] : Score{};
  }
}

void Exchange::run(const Score* reports, Index stride, Index generation) {
  const ActivityScope scope(Activity::kExchanging);
  auto next = scores_.begin();
  for (Index k = 0; k < blocks_.items; ++k) {
    next = std::copy_n(reports + k * stride, sizes_[k], next);
  }
  const std::span<const Move> moves = planner_.plan(scores_);

  const Migration migration = plan_.layout.migration;
  if (deals(migration)) publish_teacher();
  if (migration == Migration::kGroup) publish_mean();
  transport(moves);
  if (logged_.picks(generation / plan_.layout.interval)) log_arrivals(moves, generation);
  if (deals(migration)) {
    settle_dealt(moves);
  } else {
    settle_migrants(moves);
  }
}

void Exchange::publish_teacher() {
  const Move best = planner_.best();
  news_.teacher_score = best.score;
  if (is_ours(best.from)) (*news_.teacher).copy(island(best.from).population().x[best.slot]);
  communicator_.broadcast((*news_.teacher).coordinates(), blocks_.holder_of(best.from));
}

void Exchange::publish_mean() {
  for (Index i = 0; i < sums_.size(); ++i) sum_points(islands_[i]->population().x, sums_[i]);
  const Row mean = *news_.mean;
  communicator_.sum(sums_, blocks_.items, mean);
  mean.assign([&](Index j) { return mean[j] / static_cast<double>(scores_.size()); });
  if (!news_.has_mean) {
    news_.first_best = news_.teacher_score;
    news_.first_worst = worst_unfailed(scores_);
    news_.has_mean = true;
  }
}

// Fills the inbox with the points that move to our islands, in the order of the moves.
void Exchange::transport(std::span<const Move> moves) {
  const bool dealing = deals(plan_.layout.migration);
  const auto source = [&](const Move& move) {
    const Index slot =
        dealing ? move.slot : slots_[(move.from - first_) * most_reported_ + move.slot];
    return island(move.from).population().x[slot];
  };
  outgoing_.clear();
  incoming_.clear();
  Index arrived = 0;
  for (const Move& move : moves) {
    if (is_ours(move.to)) {
      const Row place = inbox_[arrived++];
      if (is_ours(move.from)) {
        place.copy(source(move));
      } else {
        incoming_.push_back({blocks_.holder_of(move.from), place.data()});
      }
    } else if (is_ours(move.from)) {
      outgoing_.push_back({blocks_.holder_of(move.to), source(move).data()});
    }
  }
  communicator_.swap(outgoing_, incoming_, inbox_.dimension());
}

// An island's moves come best first, so its first is the one to log.
void Exchange::log_arrivals(std::span<const Move> moves, Index generation) {
  for (const Move& move : moves) {
    if (!is_ours(move.to) || move.score.failed()) continue;
    std::vector<MigrationRow>& log = logs_[move.to - first_];
    if (!log.empty() && log.back().generation == generation) continue;
    const Population& members = island(move.to).population();
    log.push_back({generation, move.from, move.to, plan_.problem->sign() * move.score.value,
                   move.score < members.f[members.best()] ? 1 : 0});
  }
}

// Members that stay keep their slots, and with them any state of their own, such as a velocity.
void Exchange::settle_dealt(std::span<const Move> moves) {
  std::ranges::fill(vacated_, 0);
  for (const Move& move : moves) {
    const Index i = move.from - first_;
    if (is_ours(move.from)) slots_[i * most_reported_ + vacated_[i]++] = move.slot;
  }
  Index arrived = 0;
  for (const Move& move : moves) {
    if (!is_ours(move.to)) continue;
    const Index i = move.to - first_;
    const Index slot = slots_[i * most_reported_ + --vacated_[i]];
    Island& to = *islands_[i];
    to.population().set(slot, inbox_[arrived++], move.score);
    to.note_arrival(move.score);
    to.algorithm().on_arrival(to.search(), slot);
  }
}

void Exchange::settle_migrants(std::span<const Move> moves) {
  Index arrived = 0;
  for (const Move& move : moves) {
    if (!is_ours(move.to)) continue;
    Island& to = island(move.to);
    to.algorithm().take_migrant(to.search(), inbox_[arrived++], move.score);
    to.note_arrival(move.score);
  }
}

}  // namespace skerry
