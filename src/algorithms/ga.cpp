// A real-coded genetic algorithm with fixed rates: the baseline that IAGA is measured against.
#include <memory>

#include "algorithms/genetic.hpp"

namespace skerry {
namespace {

class Ga final : public Genetic {
 public:
  void declare(Parameters& parameters) override {
    Genetic::declare(parameters);
    parameters.add("crossover", pc_, closed(0.0, 1.0), "chance that two parents are crossed (pc)");
  }

 private:
  void set_rates(const Search& /*search*/, Row crossover, Row mutations) override {
    crossover.assign([this](Index) { return Pack(pc_); });
    mutations.assign([this](Index) { return Pack(mutations_); });
  }

  double pc_ = 0.8;
};

}  // namespace

std::unique_ptr<Algorithm> make_ga() { return std::make_unique<Ga>(); }

}  // namespace skerry
