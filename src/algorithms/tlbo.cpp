// Teaching-learning-based optimisation (Rao, Savsani and Vakharia 2011).
// The paper's teacher step, r (B - TF M), pulls towards the origin when TF = 2; the invariant
// form's, r TF (B - M), does not.
#include <memory>

#include "teaching.hpp"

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
    pulls_ = Points(search.dimension(), 2);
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
    for (const Index tf : {1, 2}) {
      pulls_[tf - 1].assign([&, tf = static_cast<double>(tf)](Index j) {
        return variant_.paper() ? b[j] - tf * m[j] : tf * (b[j] - m[j]);
      });
    }

    greedy_phase(search, trials_, variant_.batch_size(members.size()), [&](Index i, Row r) {
      const ConstRow x = members.x[i];
      const ConstRow pull = pulls_[static_cast<Index>(search.random.coin())];
      search.box.assign_clamped(r, [&](Index j) { return x[j] + r[j] * pull[j]; });
    });
  }

  Point mean_;
  Points pulls_;  // for TF = 1 and TF = 2
};

}  // namespace

std::unique_ptr<Algorithm> make_tlbo() { return std::make_unique<Tlbo>(); }

}  // namespace skerry
