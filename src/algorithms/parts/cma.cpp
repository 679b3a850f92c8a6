#include "algorithms/parts/cma.hpp"

#include <cmath>
#include <numeric>
#include <utility>

namespace skerry {
namespace {

constexpr double kBend = 0.025;  // the bend reaches this far to either side of a bound
constexpr double kLargestDeviation = 1.0 / 3.0;
constexpr double kLeastDeviation = 1e-15;
constexpr double kSpreadMemory = 0.7;
constexpr double kSpreadsPerDimension = 3.0;

Pack clip(Pack x) { return xsimd::min(xsimd::max(x, Pack(-kBend)), Pack(1.0 + kBend)); }

// Maps [-kBend, 1 + kBend] smoothly onto [0, 1], with no slope at the ends.
Pack bend(Pack c) {
  const Pack low = c + kBend;
  const Pack high = (1.0 + kBend) - c;
  const Pack inside = xsimd::select(c < Pack(kBend), low * low * (0.25 / kBend), c);
  return xsimd::select(c > Pack(1.0 - kBend), 1.0 - high * high * (0.25 / kBend), inside);
}

Pack unbend(Pack u) {
  const auto root = [](Pack x) { return xsimd::sqrt(4.0 * kBend * xsimd::max(x, Pack(0.0))); };
  const Pack inside = xsimd::select(u < Pack(kBend), root(u) - kBend, u);
  return xsimd::select(u > Pack(1.0 - kBend), (1.0 + kBend) - root(1.0 - u), inside);
}

void to_unbent(const Box& box, ConstRow x, Row out) {
  out.assign([&](Index j) {
    const Pack unit = (x[j] - box.lower()[j]) * box.inverse_width()[j];
    return xsimd::select(lanes_below(x.dimension(), j), unbend(unit), Pack(0.0));
  });
}

double squared(double x) { return x * x; }

}  // namespace

Index Cma::usual_size(Index dimension) {
  return 4 + static_cast<Index>(3.0 * std::log(static_cast<double>(dimension)));
}

Index Cma::largest_size(Index dimension, Index first_size, Index budget) {
  constexpr Index kMostCoordinates = 1 << 20;
  constexpr Index kFewestGenerations = 40;
  return std::max(first_size, std::min({512 * first_size, kMostCoordinates / padded(dimension),
                                        budget / kFewestGenerations}));
}

Cma::Cma(Index dimension, bool separable, Index least_size, Index reserved_size)
    : m_(dimension),
      c_(dimension, separable),
      ps_(dimension),
      pc_(dimension),
      z_(dimension, 0),
      y_(dimension, 0),
      trials_(dimension, 0),
      guest_(dimension),
      scratch_(dimension, 2) {
  set_size(std::max(least_size, reserved_size));
  set_size(least_size);
  watch_.reserve(static_cast<double>(dimension) / static_cast<double>(least_size));
}

void Cma::set_size(Index size) {
  z_.resize(size);
  y_.resize(size + 1);
  trials_.resize(size);
  w_.resize(size);
  v_.resize(size + 1);
  order_.resize(size);
  penalised_.resize(size);
}

void Cma::set_rates() {
  const auto n = static_cast<double>(z_.dimension());
  for (Index i = 0; i < size(); ++i) {
    w_[i] = std::log(static_cast<double>(size() + 1) / static_cast<double>(2 * (i + 1)));
  }
  const std::span good = std::span(w_).first(size() / 2);
  const std::span bad = std::span(w_).subspan(size() / 2);
  const auto sum = [](std::span<double> w) { return std::accumulate(w.begin(), w.end(), 0.0); };
  const auto mass = [&](std::span<double> w) {
    return squared(sum(w)) / std::inner_product(w.begin(), w.end(), w.begin(), 0.0);
  };

  auto& [me, chi, cs, ds, cc, c1, cm, weight_sum, refresh_interval] = rates_;
  const double root = std::sqrt(n);
  me = mass(good);
  chi = root * (1 - 1 / (4 * n) + 1 / (21 * n * n));
  cs = (me + 2) / (n + me + 5);
  ds = 1 + cs + 2 * std::max(0.0, std::sqrt((me - 1) / (n + 1)) - 1);
  if (c_.diagonal()) {
    cc = (1 + 1 / n + me / n) / (root + 1 / n + 2 * me / n);
    c1 = 1 / (n + 2 * root + me / n);
    cm = std::min(1 - c1, (me - 1.75 + 1 / me) / (n + 4 * root + me / 2));
  } else {
    cc = (4 + me / n) / (n + 4 + 2 * me / n);
    c1 = 2 / (squared(n + 1.3) + me);
    cm = std::min(1 - c1, 2 * (me - 1.75 + 1 / me) / (squared(n + 2) + me));
  }
  refresh_interval = std::max<Index>(1, static_cast<Index>(1 / (10 * n * (c1 + cm))));

  const double negative =
      std::min({1 + c1 / cm, 1 + 2 * mass(bad) / (me + 2), (1 - c1 - cm) / (n * cm)});
  const double good_factor = 1 / sum(good);
  const double bad_factor = -negative / sum(bad);
  for (double& w : good) w *= good_factor;
  for (double& w : bad) w *= bad_factor;
  weight_sum = 1 - negative;
}

void Cma::restart(const Box& box, ConstRow centre, double sigma, Index size) {
  to_unbent(box, centre, *m_);
  sigma_ = sigma;
  set_zero(*ps_);
  set_zero(*pc_);
  t_ = 0;
  best_ = {};
  spread_ = 0.0;
  converged_ = guest_waiting_ = false;
  set_size(size);
  set_rates();
  watch_.restart(static_cast<double>(box.dimension()) / static_cast<double>(size));
  keep_integers_moving(box);
  if (!c_.refresh()) c_.set_identity();
}

void Cma::restart_anywhere(const Search& search, double sigma, Index size) {
  const Row centre = scratch_[0];
  search.random.fill_uniform(centre);
  centre.assign([centre](Index j) { return 0.1 + 0.8 * centre[j]; });
  search.box.from_unit(centre, centre);
  c_.set_identity();
  restart(search.box, centre, sigma, size);
}

void Cma::resize(Index size) {
  set_size(size);
  set_rates();
}

void Cma::inject(const Box& box, ConstRow x) {
  to_unbent(box, x, *guest_);
  guest_waiting_ = true;
}

void Cma::ask(const Search& search) {
  search.random.fill_normal(z_, size());
  c_.colour(z_, y_);
  guest_sampled_ = std::exchange(guest_waiting_, false);
  if (guest_sampled_) place_injected();
  place_in_box(search.box);
  search.evaluator.repair(trials_.x, size());
}

void Cma::place_injected() {
  const auto n = static_cast<double>(z_.dimension());
  y_[0].assign([&](Index j) { return ((*guest_)[j] - (*m_)[j]) / sigma_; });
  z_[0].copy(y_[0]);
  c_.whiten(tile_of(z_[0]));
  const double factor = (std::sqrt(n) + 2 * n / (n + 2)) / std::sqrt(dot(z_[0], z_[0]));
  if (factor >= 1.0) return;
  scale(y_[0], factor);
  scale(z_[0], factor);
}

void Cma::place_in_box(const Box& box) {
  const ConstRow m = *m_;
  const ConstRow low = box.lower();
  const ConstRow width = box.width();
  const Pack sigma(sigma_);
  Mask outside(false);
  for (Index i = 0; i < size(); ++i) {
    box.assign_clamped(trials_.x[i], [&, y = y_[i]](Index j) {
      const Pack x = xsimd::fma(sigma, y[j], m[j]);
      const Pack c = clip(x);
      outside = outside | (c != x);
      return xsimd::fma(bend(c), width[j], low[j]);
    });
  }
  any_outside_ = xsimd::any(outside);
}

void Cma::tell(const Search& search) {
  ++t_;
  rank_samples(search);
  if (trials_.f[order_[0]].failed()) return;  // nothing to choose by
  update_covariance(update_paths());
  update_sigma();
  keep_integers_moving(search.box);
  if (t_ % rates_.refresh_interval == 0 && !c_.refresh()) converged_ = true;
}

bool Cma::outclassed_by(Score rival) const {
  // A run can still gain a number of spreads that grows with the dimension.
  const Index n = std::max<Index>(10, z_.dimension());
  return t_ >= n &&
         scale_.gain(best_, rival) > kSpreadsPerDimension * static_cast<double>(n) * spread_;
}

void Cma::rank_samples(const Search& search) {
  const Scores& f = trials_.f;
  rank(f, order_);
  const Score best = f[order_[0]];
  const Score median = f[order_[size() / 2]];
  watch_.note(best, median, f[order_[3 * size() / 4]]);
  if (best_.failed()) scale_ = ScoreScale::of(f);
  best_ = std::min(best_, best);
  spread_ = std::max(kSpreadMemory * spread_, scale_.gain(median, best));
  const bool ruled = search.evaluator.problem().rules != nullptr;
  if ((any_outside_ || ruled) && !f[order_[0]].failed()) penalise_excess(search.box, ruled);
}

// Samples beyond the bend, or that a rule moved, pay for the distance, in units of the generation's
// spread of scores.
void Cma::penalise_excess(const Box& box, bool ruled) {
  const Scores& f = trials_.f;
  const std::span number = std::span(v_).first(size());
  to_numbers(f, number);
  const Index last = std::ranges::count(f, false, &Score::failed) - 1;
  double spread = number[order_[last - last / 4]] - number[order_[last / 4]];
  if (spread == 0.0) spread = number[order_[last]] - number[order_[0]];
  if (spread == 0.0) spread = 1.0;

  const Index n = z_.dimension();
  const Row precision = scratch_[0];
  precision.assign([&](Index j) {
    return xsimd::select(lanes_below(n, j), 1.0 / (squared(sigma_) * c_.variances()[j]), Pack(0.0));
  });
  for (Index i = 0; i < size(); ++i) {
    Pack excess(0.0);
    for (Index j = 0; j < precision.packs(); ++j) {
      const Pack x = xsimd::fma(Pack(sigma_), y_[i][j], (*m_)[j]);
      excess += (x - clip(x)) * (x - clip(x)) * precision[j];
      if (!ruled) continue;
      const Pack moved =
          (trials_.x[i][j] - box.lower()[j]) * box.inverse_width()[j] - bend(clip(x));
      excess += moved * moved * precision[j];
    }
    const double penalty = 2.0 * spread * sum_lanes(excess) / static_cast<double>(n);
    penalised_[i] = f[i].failed() ? f[i] : Score{0.0, number[i] + penalty};
  }
  rank(penalised_, order_);
}

// Also moves the mean. False while sigma is growing fast, when pc must pause.
bool Cma::update_paths() {
  const auto& r = rates_;
  const Row yw = scratch_[0];
  const Row zw = scratch_[1];
  set_zero(yw);
  set_zero(zw);
  for (Index k = 0; k < size() / 2; ++k) {
    add_multiple(yw, w_[k], y_[order_[k]]);
    add_multiple(zw, w_[k], z_[order_[k]]);
  }
  add_multiple(*m_, sigma_, yw);

  scale(*ps_, 1 - r.cs);
  add_multiple(*ps_, std::sqrt(r.cs * (2 - r.cs) * r.me), zw);
  const double filled = 1 - std::pow(1 - r.cs, static_cast<double>(2 * t_));
  const double limit = (1.4 + 2 / static_cast<double>(z_.dimension() + 1)) * r.chi;
  const bool steady = dot(*ps_, *ps_) < filled * squared(limit);

  scale(*pc_, 1 - r.cc);
  if (steady) add_multiple(*pc_, std::sqrt(r.cc * (2 - r.cc) * r.me), yw);
  return steady;
}

void Cma::update_covariance(bool steady) {
  const auto& r = rates_;
  const auto n = static_cast<double>(z_.dimension());
  for (Index k = 0; k < size(); ++k) {
    const Index i = order_[k];
    v_[i] = r.cm * w_[k];
    if (w_[k] >= 0.0) continue;
    const double length = dot(z_[i], z_[i]);
    v_[i] *= length == 0.0 || (i == 0 && guest_sampled_) ? 0.0 : n / length;
  }
  y_[size()].copy(*pc_);
  v_[size()] = r.c1;
  const double lost = steady ? 0.0 : r.c1 * r.cc * (2 - r.cc);
  c_.update(1 - r.c1 - r.cm * r.weight_sum + lost, y_, v_);
}

void Cma::update_sigma() {
  const auto& r = rates_;
  const double widest = std::sqrt(largest_magnitude(c_.variances()));
  sigma_ *= std::exp(std::min(1.0, r.cs / r.ds * (std::sqrt(dot(*ps_, *ps_)) / r.chi - 1)));
  sigma_ = std::min(sigma_, kLargestDeviation / widest);
  // The last two: sigma and C have drifted so far apart that one of them would soon overflow.
  converged_ = !(sigma_ * widest > kLeastDeviation && sigma_ < 1e20 && widest < 1e20);
}

// A whole-number coordinate whose samples all round alike would never change again.
void Cma::keep_integers_moving(const Box& box) {
  if (largest_magnitude(box.grain()) == 0.0) return;
  const double cells = std::min(0.2, rates_.me / static_cast<double>(box.dimension()));
  for (Index k = 0; k < box.dimension(); ++k) {
    c_.raise_variance(k, squared(cells * box.grain()(k) * box.inverse_width()(k) / sigma_));
  }
}

void Cma::mean(const Box& box, Row x) const {
  x.assign([&](Index j) { return bend(clip((*m_)[j])); });
  box.from_unit(x, x);
}

void Cma::standardise(const Box& box, PointsView x, Tile z) const {
  for (Index i = 0; i < x.size(); ++i) {
    Row(&z(i, 0), z.columns).assign([&](Index j) {
      const Pack centre = xsimd::fma(bend(clip((*m_)[j])), box.width()[j], box.lower()[j]);
      return (x[i][j] - centre) * box.inverse_width()[j] * (1.0 / sigma_);
    });
  }
  c_.whiten(z);
}

void Cma::unstandardise(const Box& box, const Points& z, Points& x) const {
  c_.colour(z, x);
  for (Index i = 0; i < z.size(); ++i) {
    x[i].assign([&](Index j) { return bend(clip((*m_)[j])) + sigma_ * x[i][j]; });
    box.from_unit(x[i], x[i]);
  }
}

void Cma::fields(Archive& archive) {
  archive("mean", m_);
  archive("sigma", sigma_);
  archive("covariance", c_);
  archive("sigma_path", ps_);
  archive("covariance_path", pc_);
  archive("generation", t_);
  archive("converged", converged_);
  archive("watch", watch_);
  archive("best", best_);
  archive("spread", spread_);
  archive("z", z_);
  archive("y", y_);
  archive("trials", trials_);
  archive("guest", guest_);
  archive("guest_waiting", guest_waiting_);
  archive("guest_sampled", guest_sampled_);
  archive("any_outside", any_outside_);
  archive.optional("score_scale", scale_);
  if (!archive.loading()) return;
  set_size(trials_.size());
  set_rates();
}

}  // namespace skerry
