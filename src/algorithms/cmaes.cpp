// Active CMA-ES with restarts: IPOP (Auger and Hansen 2005) or BIPOP (Hansen 2009).
#include <cmath>
#include <memory>

#include "algorithms/parts/cma.hpp"
#include "skerry/algorithms/algorithm.hpp"

namespace skerry {
namespace {

class Cmaes final : public Algorithm {
 public:
  void declare(Parameters& parameters) override {
    parameters.add("sigma", sigma_, above(0.0, 1.0), "first step size, as a share of the box");
    parameters.add_choice("restarts", restarts_, {"ipop", "bipop", "same"},
                          "double the population, alternate that with small runs, or keep it");
    parameters.add_choice("covariance", shape_, {"auto", "full", "separable"},
                          "separable learns no rotation; auto is full up to 100 variables");
  }

  Traits traits(Index dimension) const override {
    const auto n = static_cast<double>(dimension);
    return {.population = Cma::usual_size(dimension),
            .least_population = 4,
            .dealable = false,
            .other_bytes = separable(dimension) ? 0.0 : 2.0 * sizeof(double) * n * n};
  }

  void prepare(const Search& search) override {
    constexpr Index kReservedGrowth = 8;
    const Index n = search.dimension();
    first_size_ = large_size_ = search.population.size();
    largest_size_ = Cma::largest_size(n, first_size_, search.schedule.budget);
    const Index reserved = std::min(largest_size_, kReservedGrowth * first_size_);
    cma_ = Cma(n, separable(n), first_size_, reserved);
    reserve_rows(search.population, reserved);
    search.evaluator.reserve(reserved);
  }

  void start(const Search& search) override {
    if (search.evaluator.best_score().failed()) {
      cma_.restart_anywhere(search, sigma_, first_size_);
    } else {
      cma_.restart(search.box, search.evaluator.best_point(), sigma_, first_size_);
    }
    step(search);
  }

  void step(const Search& search) override {
    if (cma_.finished() || (small_run_ && run_cost() > small_allowance_)) restart(search);
    cma_.advance(search);
    search.population = cma_.trials();
  }

  // An earlier migrant is not taken again: it would draw every restart back to the same optimum.
  void take_migrant(const Search& search, ConstRow x, Score f) override {
    if (!(f < best_migrant_ && f <= search.evaluator.best_score())) return;
    best_migrant_ = f;
    cma_.inject(search.box, x);
  }

  void fields(Archive& archive) override {
    archive("run", cma_);
    archive("large_size", large_size_);
    archive("small_run", small_run_);
    archive("small_allowance", small_allowance_);
    archive("small_cost", small_cost_);
    archive("large_cost", large_cost_);
    archive("best_migrant", best_migrant_);
  }

 private:
  enum class Restarts { kIpop, kBipop, kSame };
  enum class Shape { kAuto, kFull, kSeparable };

  bool separable(Index dimension) const {
    return shape_ == Shape::kAuto ? dimension > Cma::kLargestFullDimension
                                  : shape_ == Shape::kSeparable;
  }

  Index run_cost() const { return cma_.generation() * cma_.size(); }

  void restart(const Search& search) {
    (small_run_ ? small_cost_ : large_cost_) += run_cost();
    small_run_ = restarts_ == Restarts::kBipop && small_cost_ < large_cost_;
    if (small_run_) return restart_small(search);
    if (restarts_ != Restarts::kSame && !search.evaluator.best_score().failed()) {
      large_size_ = std::min(2 * large_size_, largest_size_);
    }
    cma_.restart_anywhere(search, sigma_, large_size_);
  }

  void restart_small(const Search& search) {
    const auto first = static_cast<double>(first_size_);
    const double u = search.random.uniform();
    const double size = first * std::pow(static_cast<double>(large_size_) / first, u * u);
    const double sigma = sigma_ * std::pow(10.0, -2.0 * search.random.uniform());
    small_allowance_ = large_cost_ / 2;
    cma_.restart_anywhere(search, sigma, static_cast<Index>(size));
  }

  double sigma_ = 0.2;
  Restarts restarts_ = Restarts::kIpop;
  Shape shape_ = Shape::kAuto;

  Index first_size_ = 0;
  Index largest_size_ = 0;

  Cma cma_;
  Index large_size_ = 0;
  bool small_run_ = true;  // the first counts as small
  Index small_allowance_ = kUnlimited;
  Index small_cost_ = 0;
  Index large_cost_ = 0;
  Score best_migrant_;
};

}  // namespace

std::unique_ptr<Algorithm> make_cmaes() { return std::make_unique<Cmaes>(); }

}  // namespace skerry
