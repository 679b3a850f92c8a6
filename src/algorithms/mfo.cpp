// Moth-flame optimisation (Mirjalili 2015). A moth's distance is to the flame that it circles, as
// in the paper's equation; the author's code differs once flames have gone out.
#include <memory>

#include "algorithms/moths.hpp"

namespace skerry {
namespace {

class Mfo final : public Moths {
 public:
  void step(const Search& search) override {
    spiral(search, [&](Row moth, auto place) { search.box.assign_clamped(moth, place); });
    kindle(search);
  }
};

}  // namespace

std::unique_ptr<Algorithm> make_mfo() { return std::make_unique<Mfo>(); }

}  // namespace skerry
