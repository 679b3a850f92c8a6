// The tactic that runs SHADE, with a population sized to the evaluations that it can expect.
#include "algorithms/auto/tactic.hpp"
#include "algorithms/parts/evolution.hpp"
#include "algorithms/parts/shade.hpp"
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

}  // namespace

std::unique_ptr<Tactic> make_evolution(const Setup& setup) {
  return std::make_unique<Evolution>(setup);
}

}  // namespace skerry::portfolio
