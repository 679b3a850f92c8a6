// L-SHADE (Tanabe and Fukunaga 2014): SHADE with a population that shrinks evenly over the run.
// As in the authors' program, a terminal memory slot can be overwritten, and a full archive loses a
// random entry for each new one.
#include <memory>

#include "algorithms/parts/evolution.hpp"
#include "algorithms/parts/shade.hpp"
#include "skerry/algorithms/algorithm.hpp"

namespace skerry {
namespace {

class Lshade final : public Algorithm {
 public:
  void declare(Parameters& parameters) override {
    parameters.add("memory", settings_.memory, closed(1, 1000), "remembered pairs of F and CR (H)");
    parameters.add("elite", settings_.elite, above(0.0, 1.0),
                   "share of the members that trials are drawn towards (p)");
    parameters.add("archive", settings_.archive, closed(0.0, 10.0),
                   "replaced parents kept for each member");
  }

  Traits traits(Index dimension) const override {
    return {.population = first_population(18, dimension),
            .least_population = kFinalPopulation,
            .dealable = false,
            .points_per_member = 2.0 + settings_.archive};
  }

  void prepare(const Search& search) override {
    first_size_ = search.population.size();
    shade_ = Shade(search.dimension(), first_size_, settings_);
  }

  void step(const Search& search) override {
    if (search.lost()) return start(search);
    const double size = shrunk_size(first_size_, kFinalPopulation, search.schedule.progress);
    shade_.shrink(search, std::lround(size));
    shade_.breed(search);
    search.evaluate(shade_.trials());
    shade_.select(search);
  }

  void fields(Archive& archive) override { shade_.fields(archive); }

 private:
  Shade::Settings settings_;
  Index first_size_ = 0;
  Shade shade_;
};

}  // namespace

std::unique_ptr<Algorithm> make_lshade() { return std::make_unique<Lshade>(); }

}  // namespace skerry
