// Teaching-learning-based optimisation (Rao, Savsani and Vakharia 2011).
// The paper's teacher step, r (B - TF M), pulls towards the origin when TF = 2; the invariant
// form's, r TF (B - M), does not.
#include <memory>

#include "algorithms/teaching.hpp"

namespace skerry {
namespace {

class Tlbo final : public Teaching {
 public:
  Traits traits(Index /*dimension*/) const override {
    return {.interval = variant_.paper() ? 1 : 10};
  }

  Index cost(Index n) const override { return 2 * n; }

  void prepare(const Search& search) override {
    Teaching::prepare(search);
    mean_ = Point(search.dimension());
  }

  void step(const Search& search) override {
    teacher_phase(search);
    learner_phase(search);
  }

 private:
  void teacher_phase(const Search& search) {
    const Population& members = search.population;
    const ConstRow b = members.x[members.best()];
    const Row m = *mean_;
    mean_point(members.x, m);
    set_pulls(b, m);

    greedy_phase(search, trials_, variant_.batch_size(members.size()), [&](Index i, Row r) {
      const ConstRow x = members.x[i];
      const ConstRow pull = draw_pull(search.random);
      search.box.assign_clamped(r, [&](Index j) { return x[j] + r[j] * pull[j]; });
    });
  }

  Point mean_;
};

}  // namespace

std::unique_ptr<Algorithm> make_tlbo() { return std::make_unique<Tlbo>(); }

}  // namespace skerry
