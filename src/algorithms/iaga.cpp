// The adaptive genetic algorithm: good members are disturbed less, and a population that crowds
// round its best mutates more. The paper's formulas are lost; these follow its prose, after
// Srinivas and Patnaik (1994).
#include <cmath>
#include <memory>

#include "algorithms/genetic.hpp"

namespace skerry {
namespace {

// The count and mean of those numbers that pass a test. A failed member's NaN passes none.
struct Group {
  template <class Test>
  Group(ConstRow f, Test test) {
    Pack counts(0.0);
    Pack sums(0.0);
    for (Index j = 0; j < f.packs(); ++j) {
      const Mask in = lanes_below(f.dimension(), j) & test(f[j]);
      counts += xsimd::select(in, Pack(1.0), Pack(0.0));
      sums += xsimd::select(in, f[j], Pack(0.0));
    }
    size = sum_lanes(counts);
    mean = sum_lanes(sums) / size;
  }

  double size;
  double mean;
};

class Iaga final : public Genetic {
 public:
  void prepare(const Search& search) override {
    Genetic::prepare(search);
    numbers_ = Point(search.population.size());
  }

 private:
  void set_rates(const Search& search, Row crossover, Row mutations) override {
    // Measured from the best, so that a large common offset costs the means no digits.
    const Row f = *numbers_;
    to_numbers(search.population.f, f.coordinates());
    f.assign([f, best = f(search.population.best())](Index j) { return f[j] - best; });

    const Pack mean(Group(f, [](Pack x) { return x >= Pack(0.0); }).mean);
    const Group good(f, [mean](Pack x) { return x < mean; });
    const Group poor(f, [mean](Pack x) { return x > mean; });
    const double crowd = good.size > 0 && poor.size > 0 ? good.size / (good.size + poor.size) *
                                                              (poor.mean - good.mean) / poor.mean
                                                        : 1.0;
    for (Index j = 0; j < f.packs(); ++j) {
      const Pack q = xsimd::select(f[j] < mean, f[j] / mean, Pack(1.0));
      crossover[j] = 0.6 + 0.3 * q;
      mutations[j] = (0.5 + q) * (0.5 + crowd) * mutations_;
    }
  }

  Point numbers_;  // a coordinate for each member
};

}  // namespace

std::unique_ptr<Algorithm> make_iaga() { return std::make_unique<Iaga>(); }

}  // namespace skerry
