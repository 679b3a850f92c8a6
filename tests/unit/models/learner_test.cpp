#include <gtest/gtest.h>

#include <algorithm>

#include "data/statistics.hpp"
#include "models/kernel_system.hpp"
#include "models/least_squares.hpp"
#include "numerics/lbfgs.hpp"
#include "skerry/fit_report.hpp"
#include "support/samples.hpp"

namespace skerry::testing {
namespace {

double rmse(const std::vector<Term>& terms, const Samples& samples) {
  return Errors::of(samples.y, predict(terms, samples.x)).rmse;
}

std::vector<Index> all_but(Index count, Index left_out) {
  std::vector<Index> cases = indices(count);
  std::erase(cases, left_out);
  return cases;
}

TEST(LeastSquares, LeaveOneOutEqualsRefitting) {
  const Samples samples = curved_samples(30, 4, 0.1);
  constexpr double kRidge = 0.3;
  const auto solved = [](const Samples& some) {
    LeastSquares system(4, some.y, true);
    copy(some.x, system.features());
    system.form_products();
    EXPECT_TRUE(system.solve(kRidge / some.size()));
    return system;
  };
  LeastSquares whole = solved(samples);
  const auto residuals = whole.left_out_residuals();
  for (Index s = 0; s < 30; ++s) {
    const std::vector<double> beta = solved(samples.pick(all_but(30, s))).beta();
    double error = samples.y[s] - beta[4];
    for (Index j = 0; j < 4; ++j) error -= beta[j] * samples.x(j, s);
    EXPECT_NEAR(residuals[s], error, 1e-9);
  }
}

TEST(LeastSquares, ThePseudoInverseSharesAWeightBetweenCopies) {
  LeastSquares system(2, std::array{2.0, 4.0, 6.0}, false);
  copy(Matrix(2, 3, std::array{1.0, 2.0, 3.0, 1.0, 2.0, 3.0}), system.features());
  for (const double weight : system.pseudo_inverse_solution()) EXPECT_NEAR(weight, 1.0, 1e-14);
}

TEST(Lssvm, LeaveOneOutEqualsRefitting) {
  const Samples samples = curved_samples(25, 3, 0.1);
  const KernelGenes genes({.family = Family::kLssvm}, samples);
  const KernelSettings settings = genes.decode(genes.genome().untuned);
  const KernelFrame frame{Kernel::kMatern, knots_of(samples.x), knots_of(Matrix(samples.y))};
  const Matrix z = frame.embedding(settings)(samples.x);
  const Matrix y = frame.warped_target(samples.y, settings.target_slopes.row(0));
  KernelSystem system(frame, 25);
  double squares = 0.0;
  for (Index s = 0; s < 25; ++s) {
    const std::vector<Index> others = all_but(25, s);
    const Samples rest = samples.pick(others);
    ASSERT_TRUE(system.solve(rest, settings));
    double error = y(0, s) - system.process.bias();
    for (Index i = 0; i < 24; ++i) {
      const Index o = others[i];
      const double r =
          std::sqrt(3.0) * std::hypot(z(0, s) - z(0, o), z(1, s) - z(1, o), z(2, s) - z(2, o));
      error -= system.process.alpha()[i] * (1.0 + r) * std::exp(-r);
    }
    squares += error * error;
  }
  ASSERT_TRUE(system.solve(samples, settings));
  EXPECT_NEAR(system.process.left_out_squares(), squares, 1e-10);
}

// With two cases, only d = y1 - y2 is informative, and it is most likely with variance d^2.
TEST(Lssvm, TheEvidenceOfTwoCasesIsWorkedByHand) {
  const Samples two{Matrix(std::array{0.0, 1.0}), {1.0, 4.0}, {1, 2}};
  const auto learner =
      make_learner({.family = Family::kLssvm, .fitness = Fitness::kEvidence}, two, 1);
  EXPECT_NEAR(learner->fitness(learner->genome().untuned),
              0.5 * (1.0 + std::log(2.0 * std::numbers::pi * 9.0)), 1e-10);
}

TEST(Lssvm, TheGradientMatchesDifferences) {
  for (const Kernel kernel : {Kernel::kRbf, Kernel::kMatern, Kernel::kExponential}) {
    Design design = kWarpedLssvm;
    design.kernel = kernel;
    const auto learner = make_learner(design, curved_samples(61, 3, 0.1), 1);
    std::vector<double> genes = learner->genome().untuned;
    Random random(2);
    for (double& gene : genes) gene += 0.3 * random.normal();
    std::vector<double> gradient(genes.size());
    std::vector<double> unused(genes.size());
    learner->slope(genes, gradient);
    for (std::size_t i = 0; i < genes.size(); ++i) {
      const auto at = [&](double step) {
        std::vector<double> moved = genes;
        moved[i] += step;
        return learner->slope(moved, unused);
      };
      EXPECT_NEAR(gradient[i], (at(1e-5) - at(-1e-5)) / 2e-5, 1e-4) << "gene " << i;
    }
  }
}

TEST(Lssvm, TunedOnPatchesAndOfLowRankItNearsTheTruth) {
  const auto learner =
      make_learner({.family = Family::kLssvm, .fitness = Fitness::kEvidence, .exact_cases = 900},
                   curved_samples(2001, 3, 0.1), 1);
  const Descent tuned =
      descend([&](auto genes, auto gradient) { return learner->slope(genes, gradient); },
              learner->genome().untuned, 20, 0.3);
  const std::vector<Term> terms = learner->train(tuned.x);
  EXPECT_EQ(terms[0]["alpha"].columns(), 450);
  EXPECT_LT(rmse(terms, curved_samples(500, 3, 0.0, 2)), 0.02);
}

TEST(Lssvm, OfLowRankItIsAlikeWithAndWithoutWhitening) {
  const Samples samples = curved_samples(1001, 3, 0.1);
  const auto learner = make_learner({.family = Family::kLssvm, .exact_cases = 400}, samples, 1);
  const auto error_at = [&](double log_gamma) {
    std::vector<double> genes = learner->genome().untuned;
    genes[0] = log_gamma;
    return rmse(learner->train(genes), samples);
  };
  EXPECT_NEAR(error_at(3.9999), error_at(4.0001), 1e-4);
}

TEST(Elm, AFitnessDoesNotDependOnTheOneBefore) {
  const Samples samples = curved_samples(50, 11, 0.1);
  const auto fresh = [&] {
    return make_learner({.family = Family::kFln, .hidden = 3}, samples, 1);
  };
  const auto used = fresh();
  const Genome genome = used->genome();
  used->fitness(genome.upper);
  EXPECT_EQ(used->fitness(genome.untuned), fresh()->fitness(genome.untuned));
}

TEST(Elm, MergedLayersPredictTheirMean) {
  const Samples samples = curved_samples(50, 3, 0.1);
  const std::vector layers{train_untuned({.family = Family::kFln, .hidden = 3}, samples)[0],
                           train_untuned({.family = Family::kElm, .hidden = 5}, samples)[0]};
  EXPECT_NEAR(predict(std::array{mean_of_layers(layers)}, samples.x)[7],
              predict(layers, samples.x)[7] / 2, 1e-9);
}

TEST(Learners, TrainingFitnessIsTheTrainedModelsError) {
  const Samples samples = curved_samples(83, 3, 0.3);
  for (const Family family : {Family::kElm, Family::kFln, Family::kLssvm, Family::kNetwork}) {
    const auto learner =
        make_learner({.family = family, .fitness = Fitness::kTraining, .hidden = 4}, samples, 1);
    const std::vector<double> genes = learner->genome().untuned;
    const double fitness = learner->fitness(genes);
    EXPECT_NEAR(fitness, rmse(learner->train(genes), samples), 1e-3 * fitness);
    EXPECT_EQ(learner->fitness(genes), fitness);
  }
}

TEST(Learners, EachLearnsACurveAndTreatsACaseAloneAsInABatch) {
  const Samples train = curved_samples(300, 3, 0.05);
  const Samples test = curved_samples(500, 3, 0.0, 2);
  for (const Design& design :
       {Design{Family::kElm}, Design{Family::kFln}, Design{Family::kNetwork},
        Design{Family::kForest}, Design{Family::kBoosting}, Design{Family::kPerceptron},
        Design{.family = Family::kBoosting, .on_ridge = true}, kWarpedLssvm}) {
    const std::vector<Term> terms = train_untuned(design, train);
    for (const Term& term : terms) check(term, 3);
    EXPECT_LT(rmse(terms, test), 0.25 * deviation(test.y)) << static_cast<int>(design.family);
    const std::vector<double> batch = predict(terms, test.x);
    for (const Index s : {0, 13, 479, 499}) {
      EXPECT_EQ(predict(terms, test.x.pick_columns(std::array{s}))[0], batch[s]);
    }
  }
}

TEST(Learners, EconomicalOnesStayNearTheFullOnes) {
  const Samples train = curved_samples(2500, 3, 0.1);
  const Samples test = curved_samples(500, 3, 0.1, 2);
  for (Design design : {Design{.family = Family::kLssvm, .kernel = Kernel::kExponential},
                        Design{Family::kLssvm}, Design{Family::kBoosting}}) {
    const double full = rmse(train_untuned(design, train), test);
    design.economical = true;
    const std::vector<Term> terms = train_untuned(design, train);
    check(terms[0], 3);
    EXPECT_LT(rmse(terms, test), 1.05 * full) << terms[0].kind;
    EXPECT_EQ(predict(terms, test.x.pick_columns(std::array<Index, 1>{483}))[0],
              predict(terms, test.x)[483]);
  }
}

TEST(Experts, AMemberThatIsNoCaseIsRefused) {
  const Design design{.family = Family::kLssvm, .economical = true, .kernel = Kernel::kExponential};
  Term term = train_untuned(design, curved_samples(1100, 3, 0.1))[0];
  ASSERT_EQ(term.kind, "experts");
  std::ranges::find(term.arrays, "members", &NamedMatrix::name)->values(2, 5) = 1100.0;
  EXPECT_ANY_THROW(check(term, 3));
}

// Constant inputs scale to zero, so they change only the way in which the ridge is solved.
TEST(Ridge, WithMoreInputsThanCasesItGivesTheSameFit) {
  const Samples narrow = curved_samples(70, 9, 0.1);
  Samples wide{Matrix(100, 70), narrow.y, narrow.numbers};
  copy(narrow.x, wide.x);
  const std::vector<double> expected = predict(train_untuned({}, narrow), narrow.x);
  const std::vector<double> found = predict(train_untuned({}, wide), wide.x);
  for (Index s = 0; s < 70; ++s) EXPECT_NEAR(found[s], expected[s], 1e-6);
}

TEST(Ridge, AnAnchorMakesItRepeatARandomWalk) {
  Samples walk = curved_samples(60, 2, 1.0);
  Random random(3);
  for (Index s = 0; s < 60; ++s) walk.y[s] = walk.x(1, s) + random.normal();
  const Matrix far(2, 1, std::array{0.5, 5000.0});
  EXPECT_NEAR(predict(train_untuned({.anchor = 1}, walk), far)[0], 5000.0, 10.0);
}

TEST(Network, PruningReplacesAnIdleNodeByItsMean) {
  Samples samples{Matrix(std::array{-1.0, -0.5, 0.0, 0.5, 1.0}), {}, {1, 2, 3, 4, 5}};
  for (const double x : samples.x.row(0)) samples.y.push_back(std::tanh(x) / std::tanh(1.0));
  const auto learner = make_learner(
      {.family = Family::kNetwork, .fitness = Fitness::kTraining, .hidden = 2}, samples, 1);
  // tanh(x) = 2 g(2x) - 1, and the second node is the constant 3 g(0).
  const double c = 2.0 / std::tanh(1.0);
  const std::vector<Term> terms =
      learner->train(std::array{2.0, 0.0, c, 0.0, 0.0, 3.0, -c / 2 - 1.5});
  EXPECT_EQ(terms[0]["hidden"].rows(), 1);
  EXPECT_LT(rmse(terms, samples), 1e-13);
}

TEST(Network, PolishingOverSeveralBlocksOfCasesNearsTheTruth) {
  const auto terms =
      train_untuned({.family = Family::kNetwork, .hidden = 10}, curved_samples(1601, 3, 0.1));
  EXPECT_LT(rmse(terms, curved_samples(500, 3, 0.0, 2)), 0.04);
}

TEST(Warp, IntegratesItsSlopeAndInvertsEvenWithTiedKnots) {
  const std::array knots{0.0, 1.0, 1.0, 3.0, 4.0};
  const std::array slopes{1.0, 3.0, 2.0, 2.0, 0.5};
  const Warp warp{knots, slopes};
  const Matrix x(std::array{-2.0, 0.5, 1.0, 2.0, 6.0});
  Matrix z(1, 5);
  warp.apply(x, z);
  EXPECT_EQ(z.values(), (std::vector{-2.0, 0.75, 2.0, 4.0, 8.25}));
  for (Index s = 0; s < 5; ++s) EXPECT_NEAR(warp.inverse(z(0, s)), x(0, s), 1e-14);
}

TEST(Neighbours, OnlyASharedErrorCounts) {
  Samples samples = curved_samples(400, 3, 0.1);
  EXPECT_FALSE(neighbours_share_errors(samples));
  EXPECT_FALSE(neighbours_share_errors(samples.pick(ascending_order(samples.x.row(0)))));
  EXPECT_FALSE(neighbours_share_errors(samples.pick(ascending_order(samples.y))));
  for (Index s = 0; s < 400; ++s) samples.y[s] += 0.2 * std::sin(s / 10.0);
  EXPECT_TRUE(neighbours_share_errors(samples));
}

}  // namespace
}  // namespace skerry::testing
