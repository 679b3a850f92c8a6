// Gravitational search (Rashedi, Nezamabadi-pour and Saryazdi 2009).
// The paper measures G and distances in the variables' own units, so it crawls in a wide box and
// thrashes in a narrow one. The invariant form measures as if every variable ran from -5 to 5.
#include <cmath>
#include <memory>

#include "algorithms/swarm.hpp"

namespace skerry {
namespace {

constexpr double kStandardWidth = 10.0;
constexpr double kLastShareAttracting = 0.02;

class Gsa final : public Swarm {
 public:
  void declare(Parameters& parameters) override {
    variant_.declare_for_batches(parameters);
    parameters.add("gravity", g0_, above(0.0, 1e150), "the gravitational constant at first (G0)");
    parameters.add("decay", alpha_, closed(0.0, 500.0), "G ends at G0 exp(-decay) (alpha)");
  }

  void prepare(const Search& search) override {
    const Index n = search.population.size();
    velocity_ = Points(search.dimension(), n);
    scale_ = Point(search.dimension());
    (*scale_).assign([&](Index j) {
      const Pack standard = kStandardWidth * xsimd::min(search.box.inverse_width()[j], Pack(1e300));
      return variant_.paper() ? Pack(1.0) : standard;
    });
    masses_.resize(n);
    order_.resize(n);
    pulls_ = Point(n);
    draws_ = Draws(search.dimension(), 1);
  }

  void step(const Search& search) override {
    Population& agents = search.population;
    // With no mass anywhere, nothing would ever move again.
    if (agents.f[agents.best()].failed()) return start(search);
    const double phase = search.schedule.phase();
    const double share = std::lerp(1.0, kLastShareAttracting, phase);
    const Index attracting = std::max<Index>(1, std::lround(share * agents.size()));
    weigh(agents.f, g0_ * std::exp(-alpha_ * phase));

    draws_.each(search.random, agents.size(), [&](Index i, PointsView r) {
      const Row v = velocity_[i];
      v.assign([&](Index j) { return r[0][j] * v[j]; });
    });
    for (Index i = 0; i < agents.size(); ++i) accelerate(search, i, attracting);
    // Always redrawing, as the paper does, never reaches an optimum on a bound. Always stopping
    // lets the first, long moves pile every agent on one.
    const double redraw = variant_.paper() ? 1.0 : std::pow(1.0 - phase, 4);
    draws_.each(search.random, agents.size(), [&](Index i, PointsView r) {
      move(search.box, redraw, agents.x[i], velocity_[i], r[0]);
    });
    search.evaluate(agents);
  }

  void on_arrival(const Search& /*search*/, Index slot) override {
    velocity_[slot].assign([](Index) { return Pack(0.0); });
  }

  void fields(Archive& archive) override { archive("velocity", velocity_); }

 private:
  // Masses fall in a line from the best agent to nothing at the worst, and add up to G.
  // A failed agent has none.
  void weigh(const Scores& f, double g) {
    rank(f, order_);
    to_numbers(f, masses_);
    double worst = -kInfinity;
    for (const double number : masses_) worst = std::max(worst, number);
    const bool level = masses_[order_[0]] == worst;
    double total = 0.0;
    for (double& m : masses_) total += m = std::isnan(m) ? 0.0 : (level ? 1.0 : worst - m);
    for (double& m : masses_) m = m / total * g;
  }

  // v += sum over the heaviest k of r G m_k (x_k - x) / (|x_k - x| + epsilon)
  void accelerate(const Search& search, Index i, Index attracting) {
    const PointsView agents = search.population.x;
    const ConstRow x = agents[i];
    const ConstRow scale = *scale_;
    const Row pulls((*pulls_).data(), attracting);
    for (Index k = 0; k < attracting; ++k) {
      const ConstRow other = agents[order_[k]];
      Pack squares(0.0);
      for (Index j = 0; j < x.packs(); ++j) {
        const Pack offset = (other[j] - x[j]) * scale[j];
        squares += offset * offset;
      }
      pulls(k) = sum_lanes(squares);
    }
    pulls.assign([pulls](Index j) {
      return 1.0 / (xsimd::sqrt(pulls[j]) + std::numeric_limits<double>::epsilon());
    });

    const Row v = velocity_[i];
    draws_.each(search.random, attracting, [&](Index k, PointsView r) {
      const ConstRow other = agents[order_[k]];
      const double pull = masses_[order_[k]] * pulls(k);
      v.assign([&](Index j) { return v[j] + pull * r[0][j] * (other[j] - x[j]); });
    });
  }

  // A coordinate that leaves the box is drawn afresh with this chance, or else stops at the bound.
  static void move(const Box& box, double chance, Row x, ConstRow v, ConstRow r) {
    box.assign_clamped(
        x, [&, low = box.lower(), high = box.upper(), stretch = 1.0 / chance](Index j) {
          const Pack moved = x[j] + v[j];
          const Mask redrawn = ((moved < low[j]) | (moved > high[j])) & (r[j] < Pack(chance));
          return xsimd::select(redrawn, low[j] + r[j] * stretch * (high[j] - low[j]), moved);
        });
  }

  double g0_ = 100.0;
  double alpha_ = 20.0;

  Points velocity_;

  Point scale_;
  std::vector<double> masses_;
  std::vector<Index> order_;
  Point pulls_;  // a coordinate for each attracting agent
  Draws draws_;
};

}  // namespace

std::unique_ptr<Algorithm> make_gsa() { return std::make_unique<Gsa>(); }

}  // namespace skerry
