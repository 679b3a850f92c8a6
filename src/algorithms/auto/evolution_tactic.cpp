// The tactic that runs SHADE, with a population sized to the evaluations that it can expect.
#include "algorithms/auto/tactic.hpp"
#include "algorithms/parts/evolution.hpp"
#include "algorithms/parts/shade.hpp"
#include "algorithms/parts/srtde.hpp"
#include "algorithms/parts/stall.hpp"
#include "core/score_scale.hpp"

namespace skerry::portfolio {
namespace {

class Evolution final : public Tactic, Searcher {
 public:
  explicit Evolution(const Setup& setup)
      : tuning_(setup.tuning),
        least_size_(std::max<Index>(10, setup.beside_model ? 1 : setup.width)),
        largest_size_(size_for(setup.dimension(), setup.budget)),
        shade_(setup.dimension(), largest_size_, {}),
        members_(setup.dimension(), largest_size_) {
    members_.resize(0);
  }

  Searcher& searcher() override { return *this; }
  bool starts_from_incumbent() const override { return false; }

  void restart(const Search& search, Incumbent& /*incumbent*/, Index allowance) override {
    members_.resize(std::min(largest_size_, size_for(search.dimension(), allowance)));
    shade_.forget();
    generation_ = 0;
  }

  void ask(const Search& search) override {
    if (generation_ == 0) return search.box.sample(search.random, members_.x);
    shade_.breed(own(search));
  }

  Population& trials() override { return generation_ == 0 ? members_ : shade_.trials(); }

  void tell(const Search& search) override {
    if (generation_++ > 0) shade_.select(own(search));
  }

  bool finished() const override {
    return generation_ > 0 && alike(members_.f[members_.best()], members_.f[members_.worst()]);
  }

  bool outclassed_by(Score rival) const override {
    const Score best = members_.f[members_.best()];
    const ScoreScale scale = ScoreScale::of({&best, 1});
    return generation_ > 10 &&
           scale.gain(best, rival) > 30.0 * scale.gain(worst_unfailed(members_.f), best);
  }

  void fields(Archive& archive) override {
    archive("shade", shade_);
    archive("members", members_);
    archive("generation", generation_);
  }

 private:
  Index size_for(Index dimension, Index allowance) const {
    const Index generations = static_cast<Index>(tuning_.evolution_generations) * (dimension + 2);
    return std::max(least_size_,
                    std::min({static_cast<Index>(tuning_.members_per_variable) * dimension,
                              allowance / generations, (1 << 19) / dimension}));
  }

  Search own(const Search& search) {
    return {members_, search.box, search.random, search.evaluator, search.schedule, search.news};
  }

  const Tuning& tuning_;
  Index least_size_;
  Index largest_size_;
  Shade shade_;
  Population members_;
  Index generation_ = 0;
};

class Rugged final : public Tactic, Searcher {
 public:
  explicit Rugged(const Setup& setup)
      : setup_(setup),
        least_size_(std::max<Index>(10, setup.beside_model ? 1 : setup.width)),
        largest_size_(size_for(setup.budget)),
        srtde_(setup.dimension(), largest_size_, kMemory),
        top_(setup.dimension(), largest_size_) {
    top_.resize(0);
  }

  Searcher& searcher() override { return *this; }
  bool starts_from_incumbent() const override { return false; }

  void restart(const Search& search, Incumbent& /*incumbent*/, Index allowance) override {
    const Index used = search.evaluator.evaluations();
    const auto left =
        static_cast<double>(setup_.budget == kUnlimited ? 4 * used : setup_.budget - used);
    const bool first = run_.number == 0;
    const bool won = run_.won != 0;
    run_ = {.number = run_.number + 1};
    run_.share = first ? setup_.tuning.srtde_first : won ? setup_.tuning.srtde_later : 0.0;
    run_.planned = std::max(
        {allowance, static_cast<Index>(run_.share * left * (first ? setup_.tuning.x7 : 1.0)),
         20 * least_size_});
    top_.resize(run_.first_size = std::min(largest_size_, size_for(run_.planned)));
    srtde_.forget();
  }
  double least_share() const override {
    return run_.number == 0 ? setup_.tuning.srtde_first : run_.share;
  }
  void record_shape(Incumbent& /*incumbent*/) override { run_.won = 1; }

  void ask(const Search& search) override {
    if (run_.cost == 0) return search.box.sample(search.random, top_.x);
    if (srtde_.trials_left() == 0) {
      const double progress = static_cast<double>(run_.cost) / static_cast<double>(run_.planned);
      const double size = shrunk_size(run_.first_size, kFinalPopulation, std::min(1.0, progress));
      srtde_.begin_generation(top_, static_cast<Index>(size));
    }
    srtde_.breed(search.box, search.random, top_,
                 setup_.width * ceil_div(top_.size(), kBatches * setup_.width));
  }

  Population& trials() override { return run_.cost == 0 ? top_ : srtde_.trials(); }

  void tell(const Search& /*search*/) override {
    const bool opening = run_.cost == 0;
    run_.cost += trials().size();
    if (opening) return;
    srtde_.select(top_);
    if (srtde_.trials_left() == 0) srtde_.end_generation(top_);
  }

  bool finished() const override {
    return srtde_.trials_left() == 0 &&
           (run_.cost >= run_.planned || alike(top_.f[top_.best()], top_.f[top_.worst()]));
  }

  void fields(Archive& archive) override {
    archive("srtde", srtde_);
    srtde_.generation_fields(archive);
    archive("top", top_);
    archive("run", run_);
  }

 private:
  static constexpr Index kMemory = 5;
  static constexpr Index kBatches = 8;

  struct Run {
    Index number = 0;
    double share = 0.0;
    Index planned = 0;
    Index cost = 0;
    Index first_size = 0;
    Index won = 0;
  };

  Index size_for(Index evaluations) const {
    const Index n = setup_.dimension();
    const auto generations = static_cast<Index>(setup_.tuning.srtde_generations);
    return std::max(least_size_, std::min({20 * n, evaluations / generations, (1 << 19) / n}));
  }

  Setup setup_;
  Index least_size_;
  Index largest_size_;
  Srtde srtde_;
  Population top_;
  Run run_;
};

}  // namespace

std::unique_ptr<Tactic> make_evolution(const Setup& setup) {
  if (setup.tuning.srtde > 0) return std::make_unique<Rugged>(setup);
  return std::make_unique<Evolution>(setup);
}

}  // namespace skerry::portfolio
