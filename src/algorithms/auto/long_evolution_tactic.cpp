// The tactic that runs L-SRTDE. Where parts of a problem differ in kind, CMA-ES converges on the
// steepest and loses sight of the rest, and one long run of L-SRTDE does far better. That needs
// most of the budget, so it first has to earn it with a short pilot run.
#include "algorithms/auto/tactic.hpp"
#include "algorithms/parts/srtde.hpp"
#include "algorithms/parts/stall.hpp"

namespace skerry::portfolio {
namespace {

constexpr Index kMemory = 5;
constexpr Index kBatches = 8;
constexpr Index kMembersPerVariable = 20;

class LongEvolution final : public Tactic, Searcher {
 public:
  explicit LongEvolution(const Setup& setup)
      : setup_(setup),
        tuning_(setup.tuning),
        srtde_(setup.dimension(), size_for(setup.budget), kMemory),
        top_(setup.dimension(), size_for(setup.budget)) {
    top_.resize(0);
  }

  Searcher& searcher() override { return *this; }
  bool starts_from_incumbent() const override { return false; }
  void note_place(Index place) override {
    if (!retired()) run_.place = place;
  }

  bool retired() const override { return finished() && (run_.number > 1 || run_.place > 0); }

  double least_share() const override {
    if (retired()) return 0.0;
    return run_.number > 1 || finished() ? tuning_.long_share : tuning_.pilot_share;
  }

  void restart(const Search& search, Incumbent& /*incumbent*/, Index /*allowance*/) override {
    const auto left = static_cast<double>(setup_.budget - search.evaluator.evaluations());
    const double share = run_.number == 0 ? tuning_.pilot_budget : tuning_.long_share;
    run_ = {.number = run_.number + 1, .planned = 1 + static_cast<Index>(share * left)};
    top_.resize(run_.first_size = size_for(run_.planned));
    srtde_.forget();
  }

  void ask(const Search& search) override {
    if (run_.cost == 0) return search.box.sample(search.random, top_.x);
    if (srtde_.trials_left() == 0) {
      const double progress = static_cast<double>(run_.cost) / static_cast<double>(run_.planned);
      const double size = shrunk_size(run_.first_size, kFinalPopulation, std::min(1.0, progress));
      srtde_.begin_generation(top_, static_cast<Index>(size));
    }
    const Index rounds = ceil_div(top_.size(), kBatches * setup_.width);
    srtde_.breed(search.box, search.random, top_, rounds * setup_.width);
  }

  Population& trials() override { return run_.cost == 0 ? top_ : srtde_.trials(); }

  void tell(const Search& /*search*/) override {
    const bool opening = run_.cost == 0;
    run_.cost += trials().size();
    if (opening) return;
    srtde_.select(top_);
    if (srtde_.trials_left() > 0) return;
    srtde_.end_generation(top_);
    run_.over = run_.cost >= run_.planned || alike(top_.f.front(), top_.f.back()) ? 1 : 0;
  }

  bool finished() const override { return run_.over != 0; }

  void fields(Archive& archive) override {
    archive("srtde", srtde_);
    srtde_.generation_fields(archive);
    archive("top", top_);
    archive("run", run_);
  }

 private:
  struct Run {
    Index number = 0;
    Index planned = 0;  // evaluations
    Index cost = 0;
    Index first_size = 0;
    Index over = 0;
    Index place = 0;
  };

  Index size_for(Index evaluations) const {
    const Index n = setup_.dimension();
    const Index affordable = evaluations / static_cast<Index>(tuning_.long_generations);
    return std::max(2 * kFinalPopulation,
                    std::min({kMembersPerVariable * n, affordable, (1 << 17) / n}));
  }

  Setup setup_;
  const Tuning& tuning_;
  Srtde srtde_;
  Population top_;
  Run run_;
};

}  // namespace

std::unique_ptr<Tactic> make_long_evolution(const Setup& setup) {
  return std::make_unique<LongEvolution>(setup);
}

}  // namespace skerry::portfolio
