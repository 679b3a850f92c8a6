// One group of chaotic group TLBO: a chaotic start, teaching with inertia, and group learning.
// The invariant form adds TLBO's learner phase and lets group learning overshoot; it needs both.
#include <cmath>
#include <memory>

#include "algorithms/teaching.hpp"

namespace skerry {
namespace {

class CgTlbo final : public Teaching {
 public:
  void declare(Parameters& parameters) override {
    Teaching::declare(parameters);
    parameters.add("learning", learning_, above(0.0, 1.0),
                   "group-learning trials a generation, as a share of the group (J / n)");
  }

  Traits traits(Index /*dimension*/) const override { return {.population = 10, .interval = 1}; }

  Index cost(Index n) const override { return (variant_.paper() ? n : 2 * n) + group_trials(n); }

  void prepare(const Search& search) override {
    Teaching::prepare(search);
    mean_ = Point(search.dimension());
    inertia_ = Point(search.population.size());
    scores_.resize(search.population.size() + 2);
    numbers_ = Point(std::ssize(scores_));
  }

  // c <- 4 c^3 - 3 c, from member to member.
  void start(const Search& search) override {
    Population& members = search.population;
    std::vector<double> c(search.dimension(), 0.0);
    for (Index i = 0; i < members.size(); ++i) {
      for (Index d = 0; d < search.dimension(); ++d) {
        c[d] = 4.0 * c[d] * c[d] * c[d] - 3.0 * c[d];
        if (near_fixed_point(c[d])) c[d] = 2.0 * search.random.uniform() - 1.0;
        members.x[i](d) = (1.0 + c[d]) / 2.0;
      }
      search.box.from_unit(members.x[i], members.x[i]);
    }
    search.evaluate(members);
    first_best_ = members.f[members.best()];
    first_worst_ = worst_unfailed(members.f);
  }

  void step(const Search& search) override {
    teach(search);
    if (!variant_.paper()) learner_phase(search);
    learn_in_group(search);
  }

  void fields(Archive& archive) override {
    archive("first_best", first_best_);
    archive("first_worst", first_worst_);
  }

 private:
  static bool near_fixed_point(double c) {
    return std::abs(c) < 1e-12 || std::abs(c) > 1.0 - 1e-12;
  }

  Index group_trials(Index n) const {
    return static_cast<Index>(std::ceil(learning_ * static_cast<double>(n)));
  }

  // v = 1 / (1 + t exp(-z)), where z places f on the first population's range, a0 to a.
  void set_inertia(const Search& search) {
    const Index n = search.population.size();
    std::ranges::copy(search.population.f, scores_.begin());
    scores_[n] = search.news.has_mean ? search.news.first_best : first_best_;
    scores_[n + 1] = search.news.has_mean ? search.news.first_worst : first_worst_;
    const Row f = *numbers_;
    to_numbers(scores_, f.coordinates());
    const double a0 = variant_.paper() ? 0.0 : f(n);
    const double range = f(n + 1) - a0;
    const double scale = std::abs(range) > 1e-300 ? 1.0 / range : 0.0;
    const double origin = scale != 0.0 ? a0 : 0.0;

    const Pack low(variant_.paper() ? -600.0 : 0.0);  // exp must stay finite
    const Pack high(variant_.paper() ? 600.0 : 1.0);
    const auto t = static_cast<double>(search.schedule.generation);
    (*inertia_).assign([&](Index j) {
      // A failed member counts as the worst of the first population.
      const Pack z = xsimd::select(xsimd::isnan(f[j]), Pack(1.0), (f[j] - origin) * scale);
      return 1.0 / (1.0 + t * xsimd::exp(-xsimd::clip(z, low, high)));
    });
  }

  void teach(const Search& search) {
    const Population& members = search.population;
    set_inertia(search);
    const ConstRow b = best_known(search, members.best());
    if (!search.news.has_mean) mean_point(members.x, *mean_);
    set_pulls(b, search.news.has_mean ? *search.news.mean : ConstRow(*mean_));

    greedy_phase(search, trials_, variant_.batch_size(members.size()), [&](Index i, Row r) {
      const ConstRow x = members.x[i];
      const Pack v((*inertia_)(i));
      const ConstRow pull = draw_pull(search.random);
      if (variant_.paper()) {
        search.box.assign_clamped(r, [&](Index j) { return v * x[j] + (1.0 - v) * pull[j]; });
      } else {
        search.box.assign_clamped(r, [&](Index j) { return x[j] + (1.0 - v) * r[j] * pull[j]; });
      }
    });
  }

  void learn_in_group(const Search& search) {
    const Index trials = group_trials(search.population.size());
    const Index round = variant_.batch_size(trials);
    tutor_worst(search, trials, round, [&](ConstRow w, Index best, Row trial) {
      const ConstRow b = search.population.x[best];
      if (!variant_.paper()) return leap(search, w, b, trial);
      const double r1 = trial(0);
      search.box.assign_clamped(trial, [&](Index j) { return w[j] + r1 * (b[j] - w[j]); });
    });
  }

  double learning_ = 0.5;

  // The group's own first extremes, which stand in when the migration is not `group`.
  Score first_best_;
  Score first_worst_;

  Point mean_;
  Point inertia_;  // one number for each member
  Scores scores_;
  Point numbers_;
};

}  // namespace

std::unique_ptr<Algorithm> make_cg_tlbo() { return std::make_unique<CgTlbo>(); }

}  // namespace skerry
