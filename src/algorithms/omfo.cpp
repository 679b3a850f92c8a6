// Opposition-based moth-flame optimisation: MFO with an opposition step, and mirrors for bounds.
// The paper overwrites every moth with (A + B) - r C, which pulls towards the origin. The invariant
// form sends only the worst tenth between the best flame C and its opposite.
#include <memory>

#include "algorithms/moths.hpp"

namespace skerry {
namespace {

class Omfo final : public Moths {
 public:
  void declare(Parameters& parameters) override {
    Moths::declare(parameters);
    parameters.add("opposed", opposed_, above(0.0, 1.0),
                   "share of the moths that the invariant form opposes");
  }

  void prepare(const Search& search) override {
    Moths::prepare(search);
    lowest_ = highest_ = Point(search.dimension());
    standings_.resize(search.population.size());
  }

  void step(const Search& search) override {
    const Row lo = *lowest_;
    const Row hi = *highest_;
    lo.assign([](Index) { return Pack(kInfinity); });
    hi.assign([](Index) { return Pack(-kInfinity); });
    spiral(search, [&](Row moth, auto place) {
      assign_mirrored(search.box, moth, [&](Index j) {
        const Pack x = place(j);
        lo[j] = xsimd::min(lo[j], x);
        hi[j] = xsimd::max(hi[j], x);
        return x;
      });
    });
    if (variant_.paper()) {
      oppose_all(search, lo, hi);
    } else {
      oppose_worst(search, lo, hi);
    }
    kindle(search);
  }

 private:
  // Reflects at the bounds, as often as it takes. A coordinate inside keeps every bit.
  template <class Formula>
  [[gnu::always_inline]] static void assign_mirrored(const Box& box, Row x, Formula formula) {
    const ConstRow low = box.lower();
    const ConstRow high = box.upper();
    const ConstRow per_width = box.inverse_width();
    box.assign_clamped(x, [&](Index j) {
      const Pack value = formula(j);
      const Pack laps = (value - low[j]) * 0.5 * per_width[j];
      const Pack depth = 2.0 * xsimd::abs(laps - xsimd::nearbyint(laps));
      const Mask inside = (value >= low[j]) & (value <= high[j]);
      return xsimd::select(inside, value, low[j] + depth * (high[j] - low[j]));
    });
  }

  // A and B move from the bounds to the moths' extremes as the run goes on.
  void oppose_all(const Search& search, ConstRow lo, ConstRow hi) {
    const ConstRow c = best_flame(search);
    const ConstRow low = search.box.lower();
    const ConstRow high = search.box.upper();
    const double s = search.schedule.phase();
    draws_.each(search.random, moths_.size(), [&](Index i, PointsView r) {
      assign_mirrored(search.box, moths_.x[i], [&](Index j) {
        const Pack a = low[j] + s * (lo[j] - low[j]);
        const Pack b = high[j] + s * (hi[j] - high[j]);
        return (a + b) - r[0][j] * c[j];
      });
    });
  }

  void oppose_worst(const Search& search, ConstRow lo, ConstRow hi) {
    const ConstRow c = best_flame(search);
    const Index n = moths_.size();
    rank(moths_.f, standings_);
    const Index count = std::max<Index>(1, static_cast<Index>(opposed_ * static_cast<double>(n)));
    draws_.each(search.random, count, [&](Index i, PointsView r) {
      assign_mirrored(search.box, moths_.x[standings_[n - 1 - i]],
                      [&](Index j) { return c[j] + r[0][j] * (lo[j] + hi[j] - 2.0 * c[j]); });
    });
  }

  double opposed_ = 0.1;

  Point lowest_;  // the extremes of the moths just moved, before mirroring
  Point highest_;
  std::vector<Index> standings_;
};

}  // namespace

std::unique_ptr<Algorithm> make_omfo() { return std::make_unique<Omfo>(); }

}  // namespace skerry
