// L-SRTDE (Stanovov and Semenkin 2024), whose population shrinks evenly over the run.
#include <memory>

#include "algorithms/parts/srtde.hpp"
#include "skerry/algorithms/algorithm.hpp"

namespace skerry {
namespace {

class Lsrtde final : public Algorithm {
 public:
  void declare(Parameters& parameters) override {
    parameters.add("memory", slots_, closed(1, 1000), "remembered crossover rates (H)");
    parameters.add("batches", batches_, at_least(1), "batches that a generation is split into");
  }

  Traits traits(Index dimension) const override {
    return {.population = first_population(20, dimension),
            .least_population = kFinalPopulation,
            .dealable = false,
            .points_per_member = 5.0};
  }

  void prepare(const Search& search) override {
    first_size_ = search.population.size();
    srtde_ = Srtde(search.dimension(), first_size_, slots_);
  }

  void step(const Search& search) override {
    if (search.lost()) return start(search);
    Population& top = search.population;
    const double size = shrunk_size(first_size_, kFinalPopulation, search.schedule.progress);
    srtde_.begin_generation(top, static_cast<Index>(size));
    const Index batch = ceil_div(srtde_.trials_left(), batches_);
    while (srtde_.trials_left() > 0) {
      srtde_.breed(search.box, search.random, top, batch);
      search.evaluate(srtde_.trials());
      srtde_.select(top);
    }
    srtde_.end_generation(top);
  }

  void fields(Archive& archive) override { srtde_.fields(archive); }

 private:
  Index slots_ = 5;
  Index batches_ = 8;
  Index first_size_ = 0;
  Srtde srtde_;
};

}  // namespace

std::unique_ptr<Algorithm> make_lsrtde() { return std::make_unique<Lsrtde>(); }

}  // namespace skerry
