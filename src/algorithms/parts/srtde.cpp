#include "algorithms/parts/srtde.hpp"

namespace skerry {
namespace {

// Rank r has a chance in proportion to exp(-3 r / n).
Index favoured_rank(Random& random, Index n) {
  const double share = -std::log(1.0 - random.uniform() * (1.0 - std::exp(-3.0))) / 3.0;
  return std::min(n - 1, static_cast<Index>(share * static_cast<double>(n)));
}

}  // namespace

Srtde::Srtde(Index dimension, Index largest_size, Index memory)
    : memory_(memory, 1.0),
      origins_(largest_size),
      order_(largest_size),
      fresh_(dimension),
      other_order_(largest_size) {
  for (Population* rows : {&newest_, &trials_, &successes_, &merged_}) {
    *rows = Population(dimension, largest_size);
    rows->resize(0);
  }
}

void Srtde::forget() {
  newest_.resize(0);
  successes_.resize(0);
  oldest_ = next_slot_ = 0;
  success_rate_ = 0.5;
  std::ranges::fill(memory_, 1.0);
  generation_ = {};
}

void Srtde::begin_generation(Population& top, Index size) {
  const Index n = std::min(top.size(), size);
  if (newest_.size() == 0) {
    keep_top(top, top.size());
    newest_ = top;
  }
  if (n < newest_.size() || !std::is_sorted(top.f.begin(), top.f.end())) shrink(top, n);

  rank(newest_.f, order_);
  const double greed = 0.7 * static_cast<double>(n) * std::exp(-7.0 * success_rate_);
  generation_ = {.left = n,
                 .elite = std::max<Index>(2, static_cast<Index>(greed)),
                 .mean_f = 0.4 + 0.25 * std::tanh(5.0 * success_rate_),
                 .rate = {}};
}

void Srtde::breed(const Box& box, Random& random, const Population& top, Index count) {
  trials_.resize(std::min(count, generation_.left));
  origins_.resize(trials_.size());
  for (Index k = 0; k < trials_.size(); ++k) {
    origins_[k] = breed_one(box, random, top, trials_.x[k]);
  }
  generation_.left -= trials_.size();
}

Srtde::Origin Srtde::breed_one(const Box& box, Random& random, const Population& top, Row u) {
  const Index elite = generation_.elite;
  const Index n = newest_.size();
  const Index i = random.below(n);
  const Index best = i < elite ? random.below_except(elite, i) : random.below(elite);
  Index first = best;
  while (first == best) first = order_[favoured_rank(random, n)];
  Index second = random.below(n - 2);
  second += static_cast<Index>(second >= std::min(best, first));
  second += static_cast<Index>(second >= std::max(best, first));

  // F is 17 deviations from either end of [0, 1], so it never needs drawing again.
  const double f = generation_.mean_f + 0.02 * random.normal();
  const double cr = memory_[random.below(std::ssize(memory_))] + 0.05 * random.normal();
  const Index forced = random.below(box.dimension());
  const ConstRow x = newest_.x[i];
  const ConstRow p = top.x[best];
  const ConstRow a = newest_.x[first];
  const ConstRow b = top.x[second];
  box.sample(random, *fresh_);
  random.fill_uniform(u);
  Pack taken(0.0);
  u.assign([&](Index j) {
    const Pack v = x[j] + f * ((p[j] - x[j]) + (a[j] - b[j]));
    const Mask outside = (v < box.lower()[j]) | (v > box.upper()[j]);
    const Mask take = crossed(u[j], cr, forced, j) & lanes_below(u.dimension(), j);
    taken += xsimd::select(take, Pack(1.0), Pack(0.0));
    return xsimd::select(take, xsimd::select(outside, (*fresh_)[j], v), x[j]);
  });
  return {newest_.f[i], sum_lanes(taken) / static_cast<double>(u.dimension())};
}

void Srtde::select(const Population& top) {
  const ScoreScale scale = scale_for_gains(top);
  for (Index k = 0; k < trials_.size(); ++k) {
    const Score f = trials_.f[k];
    if (f.failed() || origins_[k].parent < f) continue;
    generation_.rate.add(scale.gain(origins_[k].parent, f), origins_[k].taken);
    successes_.resize(successes_.size() + 1);
    successes_.set(successes_.size() - 1, trials_.x[k], f);
    newest_.set(oldest_, trials_.x[k], f);
    oldest_ = (oldest_ + 1) % newest_.size();
  }
}

void Srtde::end_generation(Population& top) {
  success_rate_ = static_cast<double>(successes_.size()) / static_cast<double>(newest_.size());
  if (successes_.size() == 0) return;
  memory_[next_slot_] = 0.5 * (memory_[next_slot_] + generation_.rate.value_or(1.0));
  next_slot_ = (next_slot_ + 1) % std::ssize(memory_);
  keep_top(top, newest_.size());
}

// T becomes the best `size` of T and the successes, sorted.
void Srtde::keep_top(Population& top, Index size) {
  rank(top.f, order_);
  rank(successes_.f, other_order_);
  merged_.resize(size);
  for (Index k = 0, old = 0, young = 0; k < size; ++k) {
    const bool take_young =
        young < successes_.size() && successes_.f[other_order_[young]] < top.f[order_[old]];
    const Population& from = take_young ? successes_ : top;
    const Index i = take_young ? other_order_[young++] : order_[old++];
    merged_.set(k, from.x[i], from.f[i]);
  }
  std::swap(top, merged_);
  successes_.resize(0);
}

// X loses its worst members, and keeps the order of the rest.
void Srtde::shrink(Population& top, Index size) {
  keep_top(top, size);
  rank(newest_.f, order_);
  const Index last = order_[size - 1];
  for (Index i = 0, kept = 0; kept < size; ++i) {
    order_[kept] = i;
    kept += static_cast<Index>(!ranks_before(newest_.f, last, i));
  }
  for (Index k = 0; k < size; ++k) newest_.set(k, newest_.x[order_[k]], newest_.f[order_[k]]);
  newest_.resize(size);
  oldest_ %= size;
}

void Srtde::fields(Archive& archive) {
  archive("newest", newest_);
  archive("oldest", oldest_);
  archive("success_rate", success_rate_);
  archive("memory", memory_);
  archive("next_slot", next_slot_);
}

void Srtde::generation_fields(Archive& archive) {
  archive("generation", generation_);
  archive("trials", trials_);
  archive("origins", origins_);
  archive("successes", successes_);
  archive("order", order_);
}

}  // namespace skerry
