// L-SRTDE (Stanovov and Semenkin 2024): differential evolution whose F and greed follow the success
// rate. The authors try one point at a time; here a generation is a few batches, each built from
// the population as the batch before left it. As one batch it stalls in curved valleys.
#include <memory>

#include "algorithms/parts/evolution.hpp"
#include "skerry/algorithms/algorithm.hpp"

namespace skerry {
namespace {

// search.population is the paper's top population, T; newest_ is X.
class Lsrtde final : public Algorithm {
 public:
  void declare(Parameters& parameters) override {
    parameters.add("memory", slots_, closed(1, 1000), "remembered crossover rates (H)");
    parameters.add("batches", batches_, at_least(1), "batches that a generation is split into");
  }

  Traits traits(Index dimension) const override {
    return {.population = first_population(20, dimension),
            .least_population = kFinalPopulation,
            .dealable = false,
            .points_per_member = 5.0};
  }

  void prepare(const Search& search) override {
    const Index n = first_size_ = search.population.size();
    memory_.assign(slots_, 1.0);
    for (Population* rows : {&newest_, &successes_, &merged_}) {
      *rows = Population(search.dimension(), n);
      rows->resize(0);
    }
    trials_ = Population(search.dimension(), ceil_div(n, batches_));
    origins_.resize(trials_.size());
    fresh_ = Point(search.dimension());
    order_.resize(n);
    other_order_.resize(n);
  }

  void step(const Search& search) override {
    if (search.lost()) return start(search);
    const double size = shrunk_size(first_size_, kFinalPopulation, search.schedule.progress);
    const Index n = std::min(search.population.size(), static_cast<Index>(size));
    if (newest_.size() == 0) {
      keep_top(search.population, search.population.size());
      newest_ = search.population;
    }
    if (n < newest_.size() ||
        !std::is_sorted(search.population.f.begin(), search.population.f.end())) {
      shrink(search.population, n);
    }

    rank(newest_.f, order_);
    const double mean_f = 0.4 + 0.25 * std::tanh(5.0 * success_rate_);
    const double greed = 0.7 * static_cast<double>(n) * std::exp(-7.0 * success_rate_);
    const Index elite = std::max<Index>(2, static_cast<Index>(greed));
    LehmerMean rate;
    const Index batch = ceil_div(n, batches_);
    for (Index made = 0; made < n; made += batch) {
      try_batch(search, std::min(batch, n - made), mean_f, elite, rate);
    }

    success_rate_ = static_cast<double>(successes_.size()) / static_cast<double>(n);
    if (successes_.size() == 0) return;
    memory_[next_slot_] = 0.5 * (memory_[next_slot_] + rate.value_or(1.0));
    next_slot_ = (next_slot_ + 1) % slots_;
    keep_top(search.population, n);
  }

  void fields(Archive& archive) override {
    archive("newest", newest_);
    archive("oldest", oldest_);
    archive("success_rate", success_rate_);
    archive("memory", memory_);
    archive("next_slot", next_slot_);
  }

 private:
  struct Origin {
    Score parent;
    double taken;  // the share of coordinates that came from the mutant
  };

  void try_batch(const Search& search, Index count, double mean_f, Index elite, LehmerMean& rate) {
    for (Index k = 0; k < count; ++k) origins_[k] = breed(search, mean_f, elite, trials_.x[k]);
    search.evaluate(trials_, count);

    const ScoreScale scale = scale_for_gains(search.population);
    for (Index k = 0; k < count; ++k) {
      const Score f = trials_.f[k];
      if (f.failed() || origins_[k].parent < f) continue;
      rate.add(scale.gain(origins_[k].parent, f), origins_[k].taken);
      successes_.resize(successes_.size() + 1);
      successes_.set(successes_.size() - 1, trials_.x[k], f);
      newest_.set(oldest_, trials_.x[k], f);
      oldest_ = (oldest_ + 1) % newest_.size();
    }
  }

  Origin breed(const Search& search, double mean_f, Index elite, Row u) {
    Random& random = search.random;
    const Index n = newest_.size();
    const Index i = random.below(n);
    const Index best = i < elite ? random.below_except(elite, i) : random.below(elite);
    Index first = best;
    while (first == best) first = order_[favoured_rank(random, n)];
    Index second = random.below(n - 2);
    second += static_cast<Index>(second >= std::min(best, first));
    second += static_cast<Index>(second >= std::max(best, first));

    // F is 17 deviations from either end of [0, 1], so it never needs drawing again.
    const double f = mean_f + 0.02 * random.normal();
    const double cr = memory_[random.below(slots_)] + 0.05 * random.normal();
    const Index forced = random.below(search.dimension());
    const ConstRow x = newest_.x[i];
    const ConstRow p = search.population.x[best];
    const ConstRow a = newest_.x[first];
    const ConstRow b = search.population.x[second];
    const Box& box = search.box;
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

  // Rank r has a chance in proportion to exp(-3 r / n).
  static Index favoured_rank(Random& random, Index n) {
    const double share = -std::log(1.0 - random.uniform() * (1.0 - std::exp(-3.0))) / 3.0;
    return std::min(n - 1, static_cast<Index>(share * static_cast<double>(n)));
  }

  // T becomes the best `size` of T and the successes, sorted.
  void keep_top(Population& top, Index size) {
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
  void shrink(Population& top, Index size) {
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

  Index slots_ = 5;
  Index batches_ = 8;
  Index first_size_ = 0;

  Population newest_;  // empty until the first step
  Index oldest_ = 0;
  double success_rate_ = 0.5;
  std::vector<double> memory_;
  Index next_slot_ = 0;

  Population trials_;
  std::vector<Origin> origins_;
  Population successes_;
  Population merged_;
  Point fresh_;
  std::vector<Index> order_;
  std::vector<Index> other_order_;
};

}  // namespace

std::unique_ptr<Algorithm> make_lsrtde() { return std::make_unique<Lsrtde>(); }

}  // namespace skerry
