// The tactics that run CMA-ES: over the whole box, and around the lead.
#include <utility>

#include "algorithms/auto/tactic.hpp"
#include "algorithms/parts/modelled_cma.hpp"

namespace skerry::portfolio {
namespace {

constexpr double kWideSigma = 0.2;
constexpr double kWideGrowth = 5.0;
constexpr Index kClosingGenerations = 60;

bool small_budget(const Search& search) {
  return search.schedule.budget <= 1000 * search.dimension();
}

// The multiply-adds that a tactic may spend on models; 1e9 take about a tenth of a second. A small
// budget suggests a slow objective, and so may a time limit with no budget.
double model_work(const Search& search) {
  const Index n = search.dimension();
  if (search.evaluator.problem().constraints() > 0 || n > Cma::kLargestFullDimension) return 0.0;
  if (search.schedule.budget == kUnlimited) return 1e9;
  return small_budget(search) ? 5e9 : 1e8;
}

class CmaTactic : public Tactic {
 public:
  CmaTactic(const Search& search, Index batch)
      : least_size_(std::max(Cma::usual_size(search.dimension()), batch)),
        largest_size_(Cma::largest_size(search.dimension(), least_size_, search.schedule.budget)),
        search_(Cma(search.dimension(), search.dimension() > Cma::kLargestFullDimension,
                    least_size_, std::min(largest_size_, 8 * least_size_)),
                search.dimension(), batch, model_work(search)) {}

  Searcher& searcher() override { return search_; }

  // A smaller population converges sooner, so a run that is short of funds can still finish.
  void economise(Index funds) override {
    Cma& cma = search_.cma();
    const Index size = std::max(least_size_, funds / kClosingGenerations);
    if (search_.between_generations() && 10 * size < 9 * cma.size()) cma.shrink(size);
  }

  // With little to spend, islands do better to pull together than to stay diverse.
  void hear(const Search& search, const Lead& lead) override {
    Cma& cma = search_.cma();
    if (small_budget(search) && cma.size() < 2 * least_size_) cma.inject(search.box, *lead.x);
  }

  void bequeath(Lead& lead) override {
    lead.shape = search_.cma().covariance();
    lead.shape.normalise();
    lead.loose_end = 0.0;
  }

  void fields(Archive& archive) override {
    archive("search", search_);
    archive("runs", runs_);
  }

 protected:
  // The largest population whose run the funds will see through.
  Index affordable(Index funds, Index dimension) const {
    const Index generations = 60 + 8 * dimension;
    return std::clamp(funds / generations, least_size_, largest_size_);
  }

  Index least_size_;
  Index largest_size_;
  ModelledCma search_;
  Index runs_ = 0;
};

// Each run has a larger population than the last, which smooths out more local optima.
class Wide final : public CmaTactic {
 public:
  Wide(const Search& search, Index batch, double first_growth)
      : CmaTactic(search, batch), first_growth_(first_growth) {}

  bool follows_lead() const override { return false; }
  bool slow_starter() const override { return runs_ <= 1 && first_growth_ == 1.0; }

  void restart(const Search& search, Lead& lead, Index funds) override {
    Cma& cma = search_.abandon_run();
    const bool first = runs_++ == 0;
    const double growth = lead.score.failed() ? 1.0 : first ? first_growth_ : kWideGrowth;
    const auto wanted = static_cast<Index>(growth * static_cast<double>(cma.size()));
    // If the funds will not stretch to a larger run after this one, this one takes them all.
    const Index most = affordable(funds, search.dimension());
    const Index size = growth > 1.0 && most < 3 * wanted ? most : wanted;
    if (first && search.evaluator.problem().starts.size() > 0 && !lead.score.failed()) {
      return cma.restart(search.box, *lead.x, 0.5 * kWideSigma, size);
    }
    cma.restart_anywhere(search, kWideSigma, size);
  }

 private:
  double first_growth_;
};

// Takes up a loose end, or looks for a better optimum at some distance from the lead.
class Near final : public CmaTactic {
 public:
  using CmaTactic::CmaTactic;

  bool follows_lead() const override { return true; }

  // Early on, a loose end is worth more than the run in hand.
  bool should_end(Index /*cost*/, const Lead& lead) const override {
    return lead.loose_end > 0.0 && runs_ <= 1;
  }

  void restart(const Search& search, Lead& lead, Index funds) override {
    constexpr double kChanceOfRoundStart = 0.15;
    Cma& cma = search_.abandon_run();
    if (lead.score.failed()) return cma.restart_anywhere(search, kWideSigma, least_size_);
    cma.covariance() = lead.shape;
    if (lead.loose_end > 0.0) {
      return cma.restart(search.box, *lead.x, std::exchange(lead.loose_end, 0.0), least_size_);
    }
    Random& random = search.random;
    if (random.uniform() < kChanceOfRoundStart) cma.covariance().set_identity();
    const double sigma = log_uniform(random, 0.004, 0.08);
    const double most_growth = std::min(10.0, 1.0 + 1.5 * static_cast<double>(runs_++));
    const double size = log_uniform(random, 1.0, most_growth) * static_cast<double>(least_size_);
    cma.restart(search.box, *lead.x, sigma,
                std::min(static_cast<Index>(size), affordable(funds, search.dimension())));
  }
};

}  // namespace

std::unique_ptr<Tactic> make_wide(const Search& search, Index batch, double first_growth) {
  return std::make_unique<Wide>(search, batch, first_growth);
}

std::unique_ptr<Tactic> make_near(const Search& search, Index batch) {
  return std::make_unique<Near>(search, batch);
}

}  // namespace skerry::portfolio
