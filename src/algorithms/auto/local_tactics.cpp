// The tactics that move one point: quasi-Newton descents and the coordinate search.
#include <cmath>

#include "algorithms/auto/tactic.hpp"
#include "algorithms/parts/coordinate_search.hpp"
#include "algorithms/parts/quasi_newton.hpp"

namespace skerry::portfolio {
namespace {

constexpr double kRidge = 1e-6;

// Descends from the best point so far, then from random points.
class Descent : public Tactic {
 public:
  Descent(const Setup& setup, QuasiNewton::Starts starts)
      : tuning_(setup.tuning),
        opens_(starts == QuasiNewton::Starts::kAnywhere &&
               (setup.width <= tuning_.widest_opened_round ||
                underfitted(tuning_, setup.dimension()) || setup.problem.starts.size() > 0)),
        search_(setup.problem, starts),
        start_(setup.dimension()) {}

  Searcher& searcher() override { return search_; }
  bool starts_from_incumbent() const override { return false; }

  void restart(const Search& search, Incumbent& incumbent, Index /*allowance*/) override {
    search.box.sample(search.random, *start_);
    // The user's start may not have its answer yet.
    const Problem& problem = search.evaluator.problem();
    if (runs_ == 0 && problem.starts.size() > 0) problem.space.encode(problem.starts[0], *start_);
    const ConstRow x = runs_++ == 0 && !incumbent.score.failed() ? *incumbent.x : *start_;
    search_.restart(search.box, x, tuning_.descent_first_step, QuasiNewton::Integers::kMoved);
    search_.set_patience(
        log_uniform(search.random, tuning_.descent_least_patience, tuning_.descent_most_patience));
  }

  double share_factor() const override {
    return search_.stopped_by_rounding() ? tuning_.rounded_descent_factor : 1.0;
  }

  // One step of descent is a better opening than a few uniform points, and refines a user's start.
  bool opens_search() const override {
    return opens_ &&
           (runs_ == 0 || (runs_ == 1 && !search_.finished() && search_.iterations() == 0));
  }

  bool should_end(Index cost, const Incumbent& /*incumbent*/) const override {
    const Index n = (*start_).dimension();
    const Index iterations = static_cast<Index>(tuning_.descent_iterations) + 5 * n;
    return cost > (n + 2) * iterations;
  }

  // The inverse Hessian is the covariance that CMA-ES would have to learn.
  void record_shape(Incumbent& incumbent) override {
    incumbent.unfinished_step = std::clamp(search_.stride(), 1e-6, 0.1);
    if (incumbent.shape.diagonal()) return;
    incumbent.shape.set_rows([this](Index k, Row row) {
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
  const Tuning& tuning_;
  bool opens_;
  QuasiNewton search_;
  Index runs_ = 0;
  Point start_;
};

// Descends from the incumbent after disturbing it: basin hopping.
class Hop final : public Descent {
 public:
  explicit Hop(const Setup& setup) : Descent(setup, QuasiNewton::Starts::kNearAnOptimum) {}

  bool polishing() const override { return polishing_; }

  bool starts_from_incumbent() const override { return true; }

  void restart(const Search& search, Incumbent& incumbent, Index allowance) override {
    if (incumbent.score.failed()) return Descent::restart(search, incumbent, allowance);
    const Row x = *start_;
    x.copy(*incumbent.x);
    polishing_ = incumbent.settled && incumbent.score < descended_;
    if (polishing_) {
      descended_ = incumbent.score;
      return search_.restart(search.box, x, tuning_.hop_first_step, QuasiNewton::Integers::kMoved);
    }
    if (search.random.uniform() < tuning_.chance_of_shake) {
      shake(search, x);
    } else {
      redraw_some(search, x);
    }
    search_.restart(search.box, x, tuning_.hop_first_step, QuasiNewton::Integers::kHeld);
    // Most hops fail, so most are given up early.
    search_.set_patience(log_uniform(search.random, 1.0,
                                     log_uniform(search.random, 2.0, tuning_.hop_most_patience)));
  }

  void record_shape(Incumbent& incumbent) override {
    Descent::record_shape(incumbent);
    descended_ = incumbent.score;
  }

  void fields(Archive& archive) override {
    Descent::fields(archive);
    archive("descended", descended_);
    archive("polishing", polishing_);
  }

 private:
  void shake(const Search& search, Row x) const {
    const double sigma = log_uniform(search.random, tuning_.least_shake, tuning_.most_shake);
    for (Index k = 0; k < x.dimension(); ++k) {
      x(k) += sigma * search.random.normal() * search.box.width()(k);
    }
    search.box.assign_clamped(x, [x](Index j) { return x[j]; });
  }

  // Half the time they are neighbours, since people list related variables together.
  void redraw_some(const Search& search, Row x) const {
    Index k = search.random.below(x.dimension());
    const bool neighbours = search.random.coin();
    do {
      redraw(search, k, x);
      k = neighbours ? (k + 1) % x.dimension() : search.random.below(x.dimension());
    } while (search.random.uniform() < tuning_.chance_of_another_redraw);
  }

  static void redraw(const Search& search, Index k, Row x) {
    const Box& box = search.box;
    Random& random = search.random;
    const double grain = box.grain()(k);
    const double moved =
        grain > 0.0 && !search.evaluator.problem().space.unordered(k) && random.coin()
            ? x(k) + (random.coin() ? grain : -grain)
            : box.lower()(k) + random.uniform() * box.width()(k);
    x(k) = std::clamp(moved, box.lower()(k), box.upper()(k));
  }

  Score descended_;
  bool polishing_ = false;
};

// Searches along the coordinates through the incumbent, and through a random point in turn.
class Axes final : public Tactic {
 public:
  explicit Axes(const Setup& setup)
      : tuning_(setup.tuning),
        search_(setup.dimension(), setup.budget),
        start_(setup.dimension()) {}

  Searcher& searcher() override { return search_; }
  bool starts_from_incumbent() const override { return true; }

  void restart(const Search& search, Incumbent& incumbent, Index /*allowance*/) override {
    search.box.sample(search.random, *start_);
    search_.restart(runs_++ % 2 == 0 && !incumbent.score.failed() ? *incumbent.x : *start_);
  }

  double share_factor() const override {
    return search_.separable() && runs_ <= 2 ? tuning_.separable_boost : 1.0;
  }

  void fields(Archive& archive) override {
    archive("search", search_);
    archive("runs", runs_);
  }

 private:
  const Tuning& tuning_;
  CoordinateSearch search_;
  Index runs_ = 0;
  Point start_;
};

}  // namespace

std::unique_ptr<Tactic> make_descent(const Setup& setup) {
  return std::make_unique<Descent>(setup, QuasiNewton::Starts::kAnywhere);
}
std::unique_ptr<Tactic> make_hop(const Setup& setup) { return std::make_unique<Hop>(setup); }
std::unique_ptr<Tactic> make_axes(const Setup& setup) { return std::make_unique<Axes>(setup); }

}  // namespace skerry::portfolio
