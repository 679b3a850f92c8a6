// The least-squares support vector machine. Two things keep large tables affordable: tuning sums
// its fitness over a few patches of neighbouring cases, and beyond a size the trained model
// has its kernels on a subset of the cases (the Nystroem method; Williams and Seeger 2001).
#include <algorithm>
#include <cmath>
#include <optional>

#include "data/scaling.hpp"
#include "data/statistics.hpp"
#include "models/experts.hpp"
#include "models/families.hpp"
#include "models/kernel_system.hpp"
#include "skerry/core/errors.hpp"

namespace skerry {
namespace {

constexpr Index kWholeCases = 800;  // up to here, one patch holds every case
constexpr Index kPatchCases = 560;
constexpr Index kPatches = 5;
constexpr Index kLeastCentres = 1024;
constexpr Index kEconomicalPatchCases = 400;
constexpr Index kEconomicalCases = 40'000;
constexpr double kLeastPlainNoise = 1e-4;
constexpr double kRounding = 1e-13;  // of a sum of products, with room to spare

// Each case's place along the direction in which the cases spread most, by power iteration.
std::vector<double> along_widest_spread(Matrix z) {
  for (Index j = 0; j < z.rows(); ++j) {
    const double centre = mean(z.row(j));
    for (double& value : z.row(j)) value -= centre;
  }
  std::vector<double> direction(z.rows(), 1.0);
  Matrix places(1, z.columns());
  for (int round = 0; round < 8; ++round) {
    dense::multiply(places, dense::Into::kSet, dense::Left::row(direction), z);
    const double length = std::sqrt(dense::dot(places.row(0), places.row(0))) + 1e-12;
    for (Index j = 0; j < z.rows(); ++j) {
      direction[j] = dense::dot(z.row(j), places.row(0)) / length;
    }
  }
  return places.values();
}

// Cuts the cases into `count` patches of equal size, each in file order.
void cut_patches(const Matrix& z, std::vector<Index> cases, Index count,
                 std::vector<std::vector<Index>>& patches) {
  if (count == 1) {
    std::ranges::sort(cases);
    patches.push_back(std::move(cases));
    return;
  }
  cases = pick(cases, ascending_order(along_widest_spread(z.pick_columns(cases))));
  const auto middle = cases.begin() + std::ssize(cases) * (count / 2) / count;
  cut_patches(z, {cases.begin(), middle}, count / 2, patches);
  cut_patches(z, {middle, cases.end()}, count - count / 2, patches);
}

std::vector<Samples> tuning_patches(const Samples& all, const Design& design) {
  if (all.size() <= kWholeCases) return {all};
  const Samples samples = all.thinned(design.exact_cases);
  const Index count =
      ceil_div(samples.size(), design.economical ? kEconomicalPatchCases : kPatchCases);
  std::vector<std::vector<Index>> cases;
  cut_patches(scaled(samples.x, scales_of(samples.x, Scale::of_spread)), indices(samples.size()),
              count, cases);
  std::vector<Samples> patches;
  for (const Index k : evenly_spaced(count, kPatches)) patches.push_back(samples.pick(cases[k]));
  return patches;
}

// The arrays of a term that say where its kernels are, and what they weigh.
using Expansion = std::vector<NamedMatrix>;

Matrix number(double value) { return Matrix(std::span<const double>(&value, 1)); }

Expansion expansion_of(const Matrix& centres, std::span<const double> alpha, double bias) {
  return {{"centres", centres}, {"alpha", Matrix(alpha)}, {"bias", number(bias)}};
}

class Lssvm final : public Learner {
 public:
  Lssvm(const Design& design, const Samples& samples, std::uint64_t seed)
      : design_(design),
        seed_(seed),
        samples_(samples),
        genes_(design, samples),
        frame_{design.kernel, knots_of(samples.x), knots_of(Matrix(samples.y))},
        patches_(tuning_patches(samples, design)),
        system_(frame_, std::ranges::max(patches_, {}, &Samples::size).size()) {}

  Genome genome() const override { return genes_.genome(); }

  double fitness(std::span<const double> genes) override {
    const KernelSettings settings = genes_.decode(genes);
    if (design_.fitness == Fitness::kEvidence) {
      return sum_over_patches(settings, [&] { return -system_.log_evidence(); });
    }
    return scatter(settings, design_.fitness) / settings.target_slopes(0, 0);
  }

  double slope(std::span<const double> genes, std::span<double> gradient) override {
    const KernelSettings settings = genes_.decode(genes);
    KernelSettings by_settings = settings.zeroed();
    const double value = sum_over_patches(settings, [&] {
      system_.add_gradient(by_settings);
      return -system_.log_evidence();
    });
    genes_.pull_back(genes, by_settings, gradient);
    return value + genes_.add_prior(genes, gradient);
  }

  std::vector<Term> train(std::span<const double> genes) override {
    KernelSettings settings = genes_.decode(genes);
    std::optional<Expansion> expansion;
    for (;; settings.noise *= 10.0) {
      expansion = expand(settings);
      if (expansion) break;
      if (!(settings.noise < 1e3)) fail("the LS-SVM's equations cannot be solved");
    }
    const double spread = design_.warp_target ? scatter(settings, Fitness::kLeaveOneOut) : 0.0;
    Matrix target(2, kKnots);
    copy(frame_.target_knots, target.all().band(0, 1));
    copy(settings.target_slopes, target.all().band(1, 1));
    Term term{local() ? "experts" : "kernel",
              {{"kernel", number(static_cast<int>(design_.kernel))},
               {"knots", frame_.knots},
               {"slopes", settings.slopes},
               {"mixing", settings.mixing},
               {"target", target},
               {"scatter", number(std::isfinite(spread) ? spread : 0.0)}}};
    term.arrays.insert(term.arrays.end() - 2, expansion->begin(), expansion->end());
    return {term};
  }

 private:
  template <class Measure>
  double sum_over_patches(const KernelSettings& settings, Measure measure) {
    double sum = 0.0;
    for (const Samples& patch : patches_) {
      if (!system_.solve(patch, settings)) return kNaN;
      sum += measure();
    }
    return sum;
  }

  // The root-mean-square error in the warped target.
  double scatter(const KernelSettings& settings, Fitness kind) {
    const double squares = sum_over_patches(settings, [&] {
      return kind == Fitness::kTraining ? system_.process.training_squares()
                                        : system_.process.left_out_squares();
    });
    Index cases = 0;
    for (const Samples& patch : patches_) cases += patch.size();
    return std::sqrt(squares / cases);
  }

  bool local() const {
    return design_.economical && design_.kernel == Kernel::kExponential &&
           samples_.size() > kLeastCentres;
  }

  std::optional<Expansion> expand(const KernelSettings& settings) const {
    if (!local() &&
        samples_.size() > (design_.economical ? 2 * kLeastCentres : design_.exact_cases)) {
      return low_rank(settings);
    }
    const Matrix z = frame_.embedding(settings)(samples_.x);
    const Matrix y = frame_.warped_target(samples_.y, settings.target_slopes.row(0));
    if (local()) return train_experts(design_.kernel, z, y.row(0), settings.noise, seed_);
    GaussianProcess process(design_.kernel, samples_.size(), false);
    if (!process.solve(z, y.row(0), settings.noise)) return {};
    return expansion_of(left_form(z), process.alpha(), process.bias());
  }

  // As many centres as keep the cost, cases * centres^2, near that of 100,000 cases on 2,048.
  Matrix choose_centres() const {
    const Index affordable = design_.economical ? 0 : 2048 * std::sqrt(1e5 / samples_.size());
    const Index count = std::min(design_.exact_cases / 2, std::max(kLeastCentres, affordable));
    const std::vector<Index> order = random_order(samples_.size(), seed_);
    return samples_.x.pick_columns(std::span(order).first(count));
  }

  // The products of the features k(centres, case), ones and the target, summed over the cases. Any
  // `whitening` U turns the features into inverse(U') k.
  Matrix normal_equations(const KernelSettings& settings, const Matrix& centres,
                          const Matrix* whitening) const {
    constexpr Index kCasesAtOnce = 768;
    const Index m = centres.columns();
    const Matrix y = frame_.warped_target(samples_.y, settings.target_slopes.row(0));
    Matrix rows(m + 2, kCasesAtOnce);
    Matrix products(m + 2, m + 2);
    for (Index first = 0; first < samples_.size(); first += kCasesAtOnce) {
      const Index count = std::min(kCasesAtOnce, samples_.size() - first);
      const Tile some = rows.all().strip(0, count);
      const Matrix cases =
          right_form(frame_.embedding(settings)(samples_.x.all().strip(first, count)));
      kernel_matrix(design_.kernel, centres, cases, some.band(0, m));
      if (whitening != nullptr) dense::solve_transposed(*whitening, some.band(0, m));
      dense::fill(some.band(m, 1), 1.0);
      copy(y.all().strip(first, count), some.band(m + 1, 1));
      dense::multiply(products, dense::Into::kAdd, dense::Left::plain(some),
                      Matrix::transpose_of(some), dense::Shape::kUpper);
    }
    return products;
  }

  // A ridge regression with the penalty noise * k(centres, centres). With little noise, rounding
  // would swamp that, so the features are whitened by its factor, at twice the cost.
  std::optional<Expansion> low_rank(const KernelSettings& settings) const {
    const Matrix z = frame_.embedding(settings)(choose_centres());
    const Matrix centres = left_form(z);
    const Index m = z.columns();
    Matrix u(m, m);
    kernel_matrix(design_.kernel, centres, right_form(z), u, dense::Shape::kUpper);
    for (Index i = 0; i < m; ++i) u(i, i) = 1.0 + 1e-9 + 1e-4 * settings.noise;
    const bool whitened = settings.noise < kLeastPlainNoise;
    if (whitened && !dense::factor(u)) return {};

    Matrix products = normal_equations(settings, centres, whitened ? &u : nullptr);
    for (Index i = 0; i < m; ++i) {
      products(i, i) += whitened ? settings.noise : kRounding * products(i, i);
      for (Index j = i; !whitened && j < m; ++j) products(i, j) += settings.noise * u(i, j);
    }
    Matrix beta = Matrix::transpose_of(products.all().part(0, m + 1, m + 1, 1));
    if (!dense::factor(products.all().part(0, 0, m + 1, m + 1))) return {};
    dense::solve_factored(products, beta);
    if (whitened) dense::substitute_back(u, beta.all().strip(0, m));
    return expansion_of(centres, beta.row(0).first(m), beta(0, m));
  }

  Design design_;
  std::uint64_t seed_;
  Samples samples_;
  KernelGenes genes_;
  KernelFrame frame_;
  std::vector<Samples> patches_;
  KernelSystem system_;
};

}  // namespace

std::unique_ptr<Learner> make_lssvm(const Design& design, const Samples& samples,
                                    std::uint64_t seed) {
  return std::make_unique<Lssvm>(
      design, design.economical ? samples.thinned(kEconomicalCases) : samples, seed);
}

}  // namespace skerry
