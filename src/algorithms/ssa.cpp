// Salp swarm (Mirjalili et al. 2017). Half the chain leads, as in its authors' code.
// The paper's leaders scatter by (U - L) r + L, which depends on where the box lies; the invariant
// form's by (U - L)(r - 1/2).
#include <memory>

#include "algorithms/salps.hpp"

namespace skerry {
namespace {

class Ssa final : public Salps {
 public:
  void step(const Search& search) override {
    swim(search, [](Index, Pack midpoint) { return midpoint; });
  }

 private:
  void populate(const Search& search) override {
    Salps::populate(search);
    line_up(search, Population(search.population));
  }
};

}  // namespace

std::unique_ptr<Algorithm> make_ssa() { return std::make_unique<Ssa>(); }

}  // namespace skerry
