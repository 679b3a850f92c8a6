#include "algorithms/parts/shade.hpp"

#include "algorithms/parts/evolution.hpp"

namespace skerry {

Shade::Shade(Index dimension, Index largest_size, Settings settings)
    : settings_(settings),
      memory_(settings.memory),
      retired_(dimension, archive_limit(largest_size)),
      trials_(dimension, largest_size),
      controls_(largest_size),
      order_(largest_size) {
  forget();
}

void Shade::forget() {
  std::ranges::fill(memory_, Control{0.5, 0.5});
  next_slot_ = 0;
  retired_.resize(0);
}

Index Shade::archive_limit(Index size) const {
  return std::lround(settings_.archive * static_cast<double>(size));
}

Shade::Control Shade::draw_control(Random& random) const {
  const Control slot = memory_[random.below(std::ssize(memory_))];
  const double cr = slot.cr < 0.0 ? 0.0 : std::clamp(slot.cr + 0.1 * random.normal(), 0.0, 1.0);
  double f = 0.0;
  while (f <= 0.0) f = slot.f + 0.1 * random.cauchy();
  return {std::min(f, 1.0), cr};
}

void Shade::breed(const Search& search) {
  const Population& members = search.population;
  Random& random = search.random;
  const Index n = members.size();
  const Index elite = std::max<Index>(2, std::lround(settings_.elite * static_cast<double>(n)));
  const ConstRow low = search.box.lower();
  const ConstRow high = search.box.upper();
  trials_.resize(n);
  controls_.resize(n);
  order_.resize(n);
  rank(members.f, order_);

  for (Index i = 0; i < n; ++i) {
    const Control control = controls_[i] = draw_control(random);
    const Index first = random.below_except(n, i);
    Index second = random.below(n + retired_.size() - 2);
    second += static_cast<Index>(second >= std::min(i, first));
    second += static_cast<Index>(second >= std::max(i, first));

    const ConstRow x = members.x[i];
    const ConstRow p = members.x[order_[random.below(elite)]];
    const ConstRow a = members.x[first];
    const ConstRow b = second < n ? members.x[second] : ConstRow(retired_[second - n]);
    const Index forced = random.below(search.dimension());
    const Row u = trials_.x[i];
    random.fill_uniform(u);
    u.assign([&](Index j) {
      Pack v = x[j] + control.f * ((p[j] - x[j]) + (a[j] - b[j]));
      v = xsimd::select(v < low[j], 0.5 * (x[j] + low[j]), v);
      v = xsimd::select(v > high[j], 0.5 * (x[j] + high[j]), v);
      return xsimd::select(crossed(u[j], control.cr, forced, j), v, x[j]);
    });
  }
}

void Shade::select(const Search& search) {
  Population& members = search.population;
  const ScoreScale scale = scale_for_gains(members);
  LehmerMean f;
  LehmerMean cr;
  for (Index i = 0; i < members.size(); ++i) {
    if (members.f[i] < trials_.f[i]) continue;
    if (trials_.f[i] < members.f[i]) {
      const double weight = scale.gain(members.f[i], trials_.f[i]);
      f.add(weight, controls_[i].f);
      cr.add(weight, controls_[i].cr);
      retire(search, members.x[i]);
    }
    members.set(i, trials_.x[i], trials_.f[i]);
  }
  if (f.sum == 0.0) return;
  memory_[next_slot_] = {f.value_or(0.5), cr.value_or(-1.0)};
  next_slot_ = (next_slot_ + 1) % std::ssize(memory_);
}

void Shade::retire(const Search& search, ConstRow parent) {
  const Index held = retired_.size();
  if (held < archive_limit(search.population.size())) {
    retired_.resize(held + 1);
    retired_[held].copy(parent);
  } else if (held > 0) {
    retired_[search.random.below(held)].copy(parent);
  }
}

void Shade::shrink(const Search& search, Index size) {
  Population& members = search.population;
  if (members.size() <= size) return;
  order_.resize(members.size());
  rank(members.f, order_);
  // Survivors from beyond the new size move into the slots of those that are dropped.
  for (Index dropped = size, kept = 0; dropped < members.size(); ++dropped) {
    if (order_[dropped] >= size) continue;
    while (order_[kept] < size) ++kept;
    const Index survivor = order_[kept++];
    members.set(order_[dropped], members.x[survivor], members.f[survivor]);
  }
  members.resize(size);
  for (Index last = retired_.size() - 1; last >= archive_limit(members.size()); --last) {
    retired_[search.random.below(last + 1)].copy(retired_[last]);
    retired_.resize(last);
  }
}

void Shade::fields(Archive& archive) {
  archive("memory", memory_);
  archive("next_slot", next_slot_);
  archive("retired", retired_);
  archive("trials", trials_);
  archive("controls", controls_);
}

}  // namespace skerry
