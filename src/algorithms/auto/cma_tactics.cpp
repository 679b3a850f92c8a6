// The tactics that run CMA-ES: over the whole box, and around the incumbent.
#include <utility>

#include "algorithms/auto/tactic.hpp"
#include "algorithms/parts/modelled_cma.hpp"

namespace skerry::portfolio {
namespace {

bool small_budget(const Setup& setup) { return setup.budget <= 1000 * setup.dimension(); }

// The multiply-adds that a tactic may spend on quadratic models; 1e9 take about a tenth of a
// second. A small budget suggests a slow objective, and so may a time limit with no budget.
double model_work(const Setup& setup) {
  if (setup.problem.constraints() > 0 || setup.dimension() > Cma::kLargestFullDimension) return 0.0;
  if (setup.budget == kUnlimited) return 1e9;
  return small_budget(setup) || setup.beside_model ? 5e9 : 1e8;
}

class CmaTactic : public Tactic {
 public:
  explicit CmaTactic(const Setup& setup)
      : setup_(setup),
        tuning_(setup.tuning),
        least_size_(
            std::max(Cma::usual_size(setup.dimension()), setup.beside_model ? 1 : setup.width)),
        largest_size_(Cma::largest_size(setup.dimension(), least_size_, setup.budget)),
        search_(Cma(setup.dimension(), setup.dimension() > Cma::kLargestFullDimension, least_size_,
                    std::min(largest_size_, 8 * least_size_)),
                setup.dimension(), setup.width, model_work(setup)) {}

  Searcher& searcher() override { return search_; }

  // A smaller population converges sooner, so a run with little allowance can still finish.
  void resize_for(Index allowance) override {
    Cma& cma = search_.cma();
    const Index size = std::max(least_size_, static_cast<Index>(static_cast<double>(allowance) /
                                                                tuning_.closing_generations));
    if (search_.between_generations() && 10 * size < 9 * cma.size()) cma.resize(size);
  }

  bool elastic() const override {
    return setup_.width >= least_size_ && 2 * search_.cma().size() <= 3 * setup_.width;
  }

  void fill_slots(Index slots) override {
    if (search_.between_generations()) search_.cma().resize(std::max(least_size_, slots));
  }

  void nominate(const Box& box, Points& finalists) const override {
    if (search_.cma().generation() == 0) return;
    finalists.resize(finalists.size() + 1);
    search_.cma().mean(box, finalists[finalists.size() - 1]);
  }

  // With little to spend, islands do better to pull together than to stay diverse.
  void on_migrant(const Search& search, const Incumbent& incumbent) override {
    Cma& cma = search_.cma();
    if (setup_.islands > 1 && small_budget(setup_) && cma.size() < 2 * least_size_) {
      cma.inject(search.box, *incumbent.x);
    }
  }

  void record_shape(Incumbent& incumbent) override {
    incumbent.shape = search_.cma().covariance();
    incumbent.shape.normalise();
    incumbent.unfinished_step = 0.0;
  }

  void fields(Archive& archive) override {
    archive("search", search_);
    archive("runs", runs_);
  }

 protected:
  // The largest population whose run the allowance will see through.
  Index affordable(Index allowance, Index dimension) const {
    const double generations = tuning_.closing_generations +
                               tuning_.generations_per_variable * static_cast<double>(dimension);
    return std::clamp(static_cast<Index>(static_cast<double>(allowance) / generations), least_size_,
                      largest_size_);
  }

  Setup setup_;
  const Tuning& tuning_;
  Index least_size_;
  Index largest_size_;
  ModelledCma search_;
  Index runs_ = 0;
};

// Each run has a larger population than the last, which smooths out more local optima.
class Wide final : public CmaTactic {
 public:
  Wide(const Setup& setup, double first_growth) : CmaTactic(setup), first_growth_(first_growth) {}

  bool starts_from_incumbent() const override { return false; }
  bool slow_starter() const override { return runs_ <= 1 && first_growth_ == 1.0; }

  void restart(const Search& search, Incumbent& incumbent, Index allowance) override {
    Cma& cma = search_.abandon_run();
    const bool first = runs_++ == 0;
    const double growth = incumbent.score.failed() ? 1.0
                          : first                  ? first_growth_
                                                   : tuning_.wide_growth;
    const auto wanted = static_cast<Index>(growth * static_cast<double>(cma.size()));
    // If the allowance will not stretch to a larger run after this one, this one takes it all.
    const Index most = affordable(allowance, search.dimension());
    const Index size = growth > 1.0 && most < 3 * wanted ? most : wanted;
    if (first && search.evaluator.problem().starts.size() > 0 && !incumbent.score.failed()) {
      return cma.restart(search.box, *incumbent.x, 0.5 * tuning_.wide_sigma, size);
    }
    cma.restart_anywhere(search, tuning_.wide_sigma, size);
  }

 private:
  double first_growth_;
};

// Finishes a search that was cut short, or looks for a better optimum at some distance from the
// incumbent.
class Near final : public CmaTactic {
 public:
  using CmaTactic::CmaTactic;

  bool starts_from_incumbent() const override { return true; }

  // Early on, finishing that is worth more than the run in hand.
  bool should_end(Index /*cost*/, const Incumbent& incumbent) const override {
    return incumbent.unfinished_step > 0.0 && runs_ <= 1;
  }

  void restart(const Search& search, Incumbent& incumbent, Index allowance) override {
    Cma& cma = search_.abandon_run();
    if (incumbent.score.failed()) {
      return cma.restart_anywhere(search, tuning_.wide_sigma, least_size_);
    }
    cma.covariance() = incumbent.shape;
    if (incumbent.unfinished_step > 0.0) {
      return cma.restart(search.box, *incumbent.x, std::exchange(incumbent.unfinished_step, 0.0),
                         least_size_);
    }
    Random& random = search.random;
    if (random.uniform() < tuning_.chance_of_round_start) cma.covariance().set_identity();
    const double sigma = log_uniform(random, tuning_.least_near_sigma, tuning_.most_near_sigma);
    const double most_growth =
        std::min(tuning_.most_near_growth, 1.0 + 1.5 * static_cast<double>(runs_++));
    const double size = log_uniform(random, 1.0, most_growth) * static_cast<double>(least_size_);
    cma.restart(search.box, *incumbent.x, sigma,
                std::min(static_cast<Index>(size), affordable(allowance, search.dimension())));
  }
};

}  // namespace

std::unique_ptr<Tactic> make_wide(const Setup& setup, double first_growth) {
  return std::make_unique<Wide>(setup, first_growth);
}

std::unique_ptr<Tactic> make_near(const Setup& setup) { return std::make_unique<Near>(setup); }

}  // namespace skerry::portfolio
