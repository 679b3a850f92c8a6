// A new algorithm, alone and then sharing a ring of islands with differential evolution.
#include <cstdio>
#include <skerry/skerry.hpp>

// Each member tries a normal step, scaled by its distance from a random other.
class Hopper final : public skerry::Algorithm {
 public:
  void declare(skerry::Parameters& parameters) override {
    parameters.add("reach", reach_, skerry::above(0, 2), "step size, in distances between members");
  }

  void prepare(const skerry::Search& search) override { trials_ = search.population; }

  void step(const skerry::Search& search) override {
    skerry::Population& members = search.population;
    for (skerry::Index i = 0; i < members.size(); ++i) {
      const auto x = members.x[i];
      const auto other = members.x[search.random.below_except(members.size(), i)];
      const auto z = trials_.x[i];
      search.random.fill_normal(z);
      search.box.assign_clamped(z,
                                [&](auto j) { return x[j] + reach_ * z[j] * (other[j] - x[j]); });
    }
    search.evaluate(trials_);
    members.keep_better(trials_, 0, members.size());
  }

 private:
  double reach_ = 0.5;
  skerry::Population trials_;
};

int main() {
  const skerry::Method hopper{"hopper", "normal hops", {[]() -> std::unique_ptr<skerry::Algorithm> {
                                return std::make_unique<Hopper>();
                              }}};
  const auto bowl = [](auto x) { return (x[0] - 1) * (x[0] - 1) + (x[1] + 2) * (x[1] + 2); };

  skerry::RunOptions options{skerry::Recipe::of(hopper, {{"reach", "0.7"}})};
  for (int mixed = 0; mixed < 2; ++mixed) {
    const skerry::RunRecord result = skerry::minimize(bowl, {-5, -5}, {5, 5}, options);
    std::printf("%s: x = %.4f %.4f\n", result.algorithm.c_str(), result.x[0], result.x[1]);
    options.recipe.parts.push_back(skerry::Recipe::of("de").parts[0]);
  }
}
