#include "fit/candidates.hpp"

#include <algorithm>

#include "core/text.hpp"
#include "fit/fit.hpp"
#include "skerry/core/errors.hpp"
#include "study/recipes.hpp"

namespace skerry {
namespace {

// Mixing has a gene for every pair of features, and warping five for each feature.
constexpr Index kMostMixed = 48;
constexpr Index kMostWarped = 200;
constexpr Index kMostForLasso = 200;  // features; its time goes as their square

constexpr Index kLeastForPerceptron = 1000;  // rows
// Beyond this many rows a perceptron finds the detail, and the other members economise.
constexpr Index kLargeTable = 5000;

constexpr Index kBaselineCentres = 1024;
constexpr double kMostActivations = 5e8;  // 4 GB

// The place of the option's value among the names.
Index choice(const std::string& given, const std::string& option,
             const std::vector<std::string>& names) {
  const auto found = std::ranges::find(names, given);
  if (found == names.end()) {
    refuse("{} is \"{}\"; {}", option_origin(option), given, suggest(given, names));
  }
  return found - names.begin();
}

bool asks_for_islands(const SearchOptions& s) {
  return !s.algorithm.empty() || !s.set.empty() || !s.island_kinds.empty() || s.islands ||
         s.population || s.migration || s.interval || s.migrants || s.generations || s.time_limit;
}

void check_options(const FitOptions& options) {
  const ModelOptions& model = options.model;
  std::vector<std::string> names;
  for (const auto& [name, summary] : model_catalogue()) names.push_back(name);
  choice(model.name, "model", names);
  const auto only_for = [&](const auto& given, const char* option,
                            const std::vector<std::string>& models) {
    if (!given || std::ranges::count(models, model.name) > 0) return;
    refuse("{} does not apply to {} {}; it is for {}", option_origin(option), option_name("model"),
           model.name, join(models, ", "));
  };
  only_for(model.hidden, "hidden", {"elm", "fln", "network"});
  only_for(model.kernel, "kernel", {"lssvm"});
  only_for(model.widths, "widths", {"lssvm"});
  only_for(model.fitness, "fitness", {"elm", "fln", "lssvm", "network"});
  if (model.name == "ridge" && asks_for_islands(options.search)) {
    refuse("{} ridge is solved directly, and has nothing for an algorithm to tune",
           option_name("model"));
  }
}

Design read_design(const FitOptions& options, Index rows) {
  const std::string& model = options.model.name;
  Design design;
  design.family = model == "lssvm"     ? Family::kLssvm
                  : model == "network" ? Family::kNetwork
                  : model == "fln"     ? Family::kFln
                                       : Family::kElm;
  const bool lssvm = design.family == Family::kLssvm;
  const bool network = design.family == Family::kNetwork;
  design.fitness = lssvm ? Fitness::kEvidence : Fitness::kLeaveOneOut;
  if (options.model.fitness) {
    design.fitness =
        Fitness(choice(*options.model.fitness, "fitness", {"loo", "evidence", "training"}));
    if ((design.fitness == Fitness::kEvidence && !lssvm) ||
        (design.fitness == Fitness::kLeaveOneOut && network)) {
      refuse("{} is {}, which {} {} does not have", option_origin("fitness"),
             *options.model.fitness, option_name("model"), model);
    }
  }
  const bool paper = design.fitness == Fitness::kTraining;
  design.hidden = options.model.hidden.value_or(network ? 10 : 20);
  if (!lssvm && static_cast<double>(design.hidden) * rows > kMostActivations) {
    refuse("{} hidden nodes on {} rows are too many: the limit of their product is {:.0e}",
           design.hidden, rows, kMostActivations);
  }
  design.kernel = paper ? Kernel::kRbf : Kernel::kMatern;
  if (options.model.kernel) {
    design.kernel =
        Kernel(choice(*options.model.kernel, "kernel", {"rbf", "matern", "exponential"}));
  }
  design.width_per_input =
      options.model.widths ? choice(*options.model.widths, "widths", {"one", "each"}) == 1 : !paper;
  return design;
}

// One candidate for each algorithm that is compared, or one that descends.
void add_tuned(const FitOptions& options, const std::string& name, const Design& design,
               Index features, std::vector<Candidate>& candidates) {
  if (design.fitness == Fitness::kEvidence && !asks_for_islands(options.search)) {
    candidates.push_back({name, design, {}, true});
    return;
  }
  const bool lssvm = design.family == Family::kLssvm;
  for (Recipe& recipe : read_recipes(options.search, lssvm ? "cmaes" : "cg-tlbo")) {
    for (Part& part : recipe.parts) {
      if (design.family != Family::kNetwork) break;
      // A genetic algorithm's crossover must not split a node.
      part.assignments.insert(part.assignments.begin(),
                              {"block", std::to_string(features + 2), "the network"});
    }
    candidates.push_back({fmt::format("{} by {}", name, recipe.name()), design, recipe});
  }
}

// Models that err in different ways: a rough and a smooth kernel, two kinds of trees and a plane.
std::vector<Candidate> auto_candidates(const FitOptions& options, const FeatureMap& map, Index rows,
                                       Split split) {
  const bool descends = !asks_for_islands(options.search);
  const Index features = map.size();
  const bool lagged = map.lags > 0;
  Design kernel{.family = Family::kLssvm,
                .fitness = Fitness::kEvidence,
                .on_ridge = lagged,
                .kernel = Kernel::kExponential,
                .warp_inputs = descends && features <= kMostWarped,
                .mix_inputs = descends && features <= kMostMixed};
  std::vector<Candidate> candidates;
  add_tuned(options, "rough lssvm", kernel, features, candidates);
  kernel.kernel = Kernel::kMatern;
  kernel.warp_target = descends && !lagged;
  add_tuned(options, "smooth lssvm", kernel, features, candidates);
  candidates.push_back(
      {"boosted trees",
       {.family = Family::kBoosting, .serial = split != Split::kShuffled, .on_ridge = true}});
  candidates.push_back({"forest", {.family = Family::kForest, .on_ridge = lagged}});
  candidates.push_back({"ridge", {}});
  if (lagged) {
    candidates.push_back({"ridge on changes", {.anchor = map.previous_value()}});
  }
  // A fit that 0.1.1 began goes on with its own candidates.
  const bool large = rows > kLargeTable && options.read_as_logs;
  // A perceptron does not follow a drifting plant well, unless it has many rows.
  if (large || (rows >= kLeastForPerceptron && split != Split::kForward && options.read_as_logs)) {
    candidates.push_back({"perceptron", {.family = Family::kPerceptron, .on_ridge = lagged}});
  }
  // In a log, idle inputs drift too, and a ridge takes that for an effect.
  if (split == Split::kForward && !lagged && !large && options.read_as_logs) {
    if (features <= kMostForLasso) candidates.push_back({"lasso", {.slopes = Slopes::kLasso}});
    candidates.push_back({"ridge on fluctuations", {.slopes = Slopes::kFluctuations}});
  }
  for (Candidate& candidate : candidates) {
    candidate.design.restrained = !lagged;  // a series may well trend out of its range
    candidate.design.economical = large;
  }
  return candidates;
}

}  // namespace

const std::vector<std::pair<std::string, std::string>>& model_catalogue() {
  static const std::vector<std::pair<std::string, std::string>> catalogue = {
      {"auto", "the default: LS-SVMs, trees and a ridge, averaged as validation finds best"},
      {"elm", "extreme learning machine (hidden; fitness loo or training)"},
      {"fln", "fast learning network: an ELM with direct links (hidden; fitness loo or training)"},
      {"lssvm", "least-squares SVM (kernel, widths; fitness evidence, loo or training)"},
      {"network", "sigmoid network with node pruning (hidden; fitness training)"},
      {"ridge", "linear regression, with its penalty chosen by leave-one-out error"},
  };
  return catalogue;
}

CandidateSet choose_candidates(const FitOptions& options, const Samples& train,
                               const FeatureMap& map, Split split) {
  const Index features = train.inputs();
  check_options(options);
  const std::string& model = options.model.name;
  if (model == "ridge") return {{{"ridge", {}}}, 1};

  CandidateSet offered;
  Design untuned{.family = Family::kElm};
  if (model == "auto") {
    offered.candidates = auto_candidates(options, map, train.size(), split);
    offered.mixing = Mixing::kAverage;
    offered.may_repeat = true;
  } else {
    untuned = read_design(options, train.size());
    add_tuned(options, model, untuned, features, offered.candidates);
    if (offered.candidates[0].pools_folds()) offered.mixing = Mixing::kAverage;
  }
  // Where tuning only memorised, the untuned model wins; but the papers' form is kept as it is.
  const bool may_stay_untuned = model != "auto" && untuned.fitness != Fitness::kTraining;
  offered.eligible = std::ssize(offered.candidates) + static_cast<Index>(may_stay_untuned);
  // On a large table a full-sized baseline would cost as much as the model.
  if (train.size() > untuned.exact_cases) untuned.exact_cases = 2 * kBaselineCentres;
  offered.candidates.push_back({"untuned", untuned});
  return offered;
}

}  // namespace skerry
