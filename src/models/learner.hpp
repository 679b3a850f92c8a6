#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "data/samples.hpp"
#include "models/term.hpp"
#include "numerics/gaussian_process.hpp"

namespace skerry {

enum class Family { kRidge, kElm, kFln, kLssvm, kNetwork, kForest, kBoosting, kPerceptron };

// What tuning minimises. kTraining also selects the papers' form of each model.
enum class Fitness { kLeaveOneOut, kEvidence, kTraining };

// How a linear model gets its slopes. Of a log's slow changes, many are drift and no effect of the
// inputs; kFluctuations is a ridge on what is left without them.
enum class Slopes { kRidge, kLasso, kFluctuations };

// A model before it has seen any data.
struct Design {
  Family family = Family::kRidge;
  Fitness fitness = Fitness::kLeaveOneOut;
  Index hidden = 20;
  bool serial = false;    // neighbouring cases share part of their error
  bool on_ridge = false;  // it learns what a ridge regression leaves over
  // A ridge levels off far from its cases, so that a spike cannot throw it.
  bool restrained = false;
  Index anchor = -1;  // if an input, a ridge's penalty draws it towards repeating that input
  Slopes slopes = Slopes::kRidge;

  // An LS-SVM is exact up to this many cases, and of low rank beyond.
  Index exact_cases = 8000;
  // On a large table, each member of a blend trades a little of its own accuracy for much time.
  bool economical = false;

  // The LS-SVM's. The last three add many genes, which only descent can tune.
  Kernel kernel = Kernel::kMatern;
  bool width_per_input = true;
  bool warp_inputs = false;
  bool warp_target = false;
  bool mix_inputs = false;
};

// The numbers that tuning chooses.
struct Genome {
  std::vector<double> lower;
  std::vector<double> upper;
  std::vector<double> untuned;

  Index size() const { return std::ssize(untuned); }
};

// A design with its training cases. Nothing that it returns depends on earlier calls.
class Learner {
 public:
  virtual ~Learner() = default;

  // Empty if there is nothing to tune.
  virtual Genome genome() const { return {}; }

  // Smaller is better, and NaN is a failure. Errors are in the target's units.
  virtual double fitness(std::span<const double> /*genes*/) { return kNaN; }

  // For the LS-SVM's evidence only: the fitness plus a prior on the genes, and its gradient.
  virtual double slope(std::span<const double> /*genes*/, std::span<double> /*gradient*/) {
    return kNaN;
  }

  virtual std::vector<Term> train(std::span<const double> genes) = 0;
};

std::unique_ptr<Learner> make_learner(const Design& design, const Samples& samples,
                                      std::uint64_t seed);

// Whether neighbouring cases share so much of a quick model's error that they must be held out
// together.
bool neighbours_share_errors(const Samples& samples);

}  // namespace skerry
