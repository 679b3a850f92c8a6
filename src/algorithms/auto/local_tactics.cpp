// The tactics that move one point: quasi-Newton descents and the coordinate search.
#include <cmath>

#include "algorithms/auto/tactic.hpp"
#include "algorithms/parts/coordinate_search.hpp"
#include "algorithms/parts/quasi_newton.hpp"

namespace skerry::portfolio {
namespace {

constexpr double kFirstStep = 0.2;
constexpr double kLocalStep = 0.02;
constexpr double kRidge = 1e-6;
constexpr double kShakeChance = 0.15;
constexpr double kChanceOfAnother = 0.4;
constexpr double kHamperedShare = 0.1;
constexpr double kSeparableBoost = 200.0;

// Descends from the best point so far, then from random points.
class Descent : public Tactic {
 public:
  Descent(const Search& search, QuasiNewton::Starts starts)
      : search_(search.evaluator.problem(), starts), start_(search.dimension()) {}

  Searcher& searcher() override { return search_; }
  bool follows_lead() const override { return false; }

  void restart(const Search& search, Lead& lead, Index /*funds*/) override {
    search.box.sample(search.random, *start_);
    const ConstRow x = runs_++ == 0 && !lead.score.failed() ? *lead.x : *start_;
    search_.restart(search.box, x, kFirstStep, QuasiNewton::Integers::kMoved);
    search_.set_patience(log_uniform(search.random, 3.0, 60.0));
  }

  double promise() const override { return search_.hampered() ? kHamperedShare : 1.0; }

  bool should_end(Index cost, const Lead& /*lead*/) const override {
    const Index n = (*start_).dimension();
    const Index iterations = 150 + 5 * n;
    return cost > (n + 2) * iterations;
  }

  // The inverse Hessian is the covariance that CMA-ES would have to learn.
  void bequeath(Lead& lead) override {
    lead.loose_end = std::clamp(search_.stride(), 1e-6, 0.1);
    if (lead.shape.diagonal()) return;
    lead.shape.set_rows([this](Index k, Row row) {
      set_zero(row);
      row(k) = 1.0;
      search_.inverse_hessian().apply(row);
      row(k) *= 1.0 + kRidge;
    });
  }

  void fields(Archive& archive) override {
    archive("search", search_);
    archive("runs", runs_);
  }

 protected:
  QuasiNewton search_;
  Index runs_ = 0;
  Point start_;
};

// Descends from the lead after disturbing it: basin hopping.
class Hop final : public Descent {
 public:
  explicit Hop(const Search& search) : Descent(search, QuasiNewton::Starts::kNearAnOptimum) {}

  bool polishing() const override { return polishing_; }

  bool follows_lead() const override { return true; }

  void restart(const Search& search, Lead& lead, Index funds) override {
    if (lead.score.failed()) return Descent::restart(search, lead, funds);
    const Row x = *start_;
    x.copy(*lead.x);
    polishing_ = lead.settled && lead.score < descended_;
    if (polishing_) {
      descended_ = lead.score;
      return search_.restart(search.box, x, kLocalStep, QuasiNewton::Integers::kMoved);
    }
    if (search.random.uniform() < kShakeChance) {
      shake(search, x);
    } else {
      redraw_some(search, x);
    }
    search_.restart(search.box, x, kLocalStep, QuasiNewton::Integers::kHeld);
    // Most hops fail, so most are given up early.
    search_.set_patience(log_uniform(search.random, 1.0, log_uniform(search.random, 2.0, 30.0)));
  }

  void bequeath(Lead& lead) override {
    Descent::bequeath(lead);
    descended_ = lead.score;
  }

  void fields(Archive& archive) override {
    Descent::fields(archive);
    archive("descended", descended_);
    archive("polishing", polishing_);
  }

 private:
  static void shake(const Search& search, Row x) {
    const double sigma = log_uniform(search.random, 0.02, 0.2);
    for (Index k = 0; k < x.dimension(); ++k) {
      x(k) += sigma * search.random.normal() * search.box.width()(k);
    }
    search.box.assign_clamped(x, [x](Index j) { return x[j]; });
  }

  // Half the time they are neighbours, since people list related variables together.
  static void redraw_some(const Search& search, Row x) {
    Index k = search.random.below(x.dimension());
    const bool neighbours = search.random.coin();
    do {
      redraw(search, k, x);
      k = neighbours ? (k + 1) % x.dimension() : search.random.below(x.dimension());
    } while (search.random.uniform() < kChanceOfAnother);
  }

  static void redraw(const Search& search, Index k, Row x) {
    const Box& box = search.box;
    Random& random = search.random;
    const double grain = box.grain()(k);
    const double moved = grain > 0.0 && random.coin()
                             ? x(k) + (random.coin() ? grain : -grain)
                             : box.lower()(k) + random.uniform() * box.width()(k);
    x(k) = std::clamp(moved, box.lower()(k), box.upper()(k));
  }

  Score descended_;
  bool polishing_ = false;
};

// Searches along the coordinates through the lead, and through a random point in turn.
class Axes final : public Tactic {
 public:
  explicit Axes(const Search& search)
      : search_(search.dimension(), search.schedule.budget), start_(search.dimension()) {}

  Searcher& searcher() override { return search_; }
  bool follows_lead() const override { return true; }

  void restart(const Search& search, Lead& lead, Index /*funds*/) override {
    search.box.sample(search.random, *start_);
    search_.restart(runs_++ % 2 == 0 && !lead.score.failed() ? *lead.x : *start_);
  }

  double promise() const override {
    return search_.separable() && runs_ <= 2 ? kSeparableBoost : 1.0;
  }

  void fields(Archive& archive) override {
    archive("search", search_);
    archive("runs", runs_);
  }

 private:
  CoordinateSearch search_;
  Index runs_ = 0;
  Point start_;
};

}  // namespace

std::unique_ptr<Tactic> make_descent(const Search& search) {
  return std::make_unique<Descent>(search, QuasiNewton::Starts::kAnywhere);
}
std::unique_ptr<Tactic> make_hop(const Search& search) { return std::make_unique<Hop>(search); }
std::unique_ptr<Tactic> make_axes(const Search& search) { return std::make_unique<Axes>(search); }

}  // namespace skerry::portfolio
