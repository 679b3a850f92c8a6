#include "fit/candidates.hpp"

#include <algorithm>

#include "core/text.hpp"
#include "fit/fit.hpp"
#include "skerry/core/errors.hpp"
#include "study/search_options.hpp"

namespace skerry {
namespace {

// Mixing has a gene for every pair of features, and warping five for each feature.
constexpr Index kMostMixed = 48;
constexpr Index kMostWarped = 200;

constexpr Index kBaselineCentres = 1024;
constexpr double kMostActivations = 5e8;  // 4 GB

// The place of the option's value among the names.
Index choice(const Settings& settings, const std::string& option,
             const std::vector<std::string>& names) {
  const std::string given = *settings.text(option);
  const auto found = std::ranges::find(names, given);
  if (found == names.end()) {
    refuse("{} is \"{}\"; {}", settings.where(option), given, suggest(given, names));
  }
  return found - names.begin();
}

void only_for(const Settings& settings, const std::string& option,
              const std::vector<std::string>& models) {
  const std::string model = *settings.text("model");
  if (settings.has(option) && std::ranges::count(models, model) == 0) {
    refuse("{} does not apply to --model {}; it is for {}", settings.where(option), model,
           join(models, ", "));
  }
}

bool asks_for_islands(const Settings& settings) {
  return std::ranges::any_of(search_options(), [&](const Option& option) {
    return option.name != "seed" && option.name != "evaluations" && settings.has(option.name);
  });
}

void check_options(const Settings& settings) {
  std::vector<std::string> models;
  for (const auto& [name, summary] : model_catalogue()) models.push_back(name);
  choice(settings, "model", models);
  only_for(settings, "hidden", {"elm", "fln", "network"});
  only_for(settings, "kernel", {"lssvm"});
  only_for(settings, "widths", {"lssvm"});
  only_for(settings, "fitness", {"elm", "fln", "lssvm", "network"});
  if (settings.text("model") == "ridge" && asks_for_islands(settings)) {
    refuse("--model ridge is solved directly, and has nothing for an algorithm to tune");
  }
}

Design read_design(const Settings& settings, Index rows) {
  const std::string model = *settings.text("model");
  Design design;
  design.family = model == "lssvm"     ? Family::kLssvm
                  : model == "network" ? Family::kNetwork
                  : model == "fln"     ? Family::kFln
                                       : Family::kElm;
  const bool lssvm = design.family == Family::kLssvm;
  const bool network = design.family == Family::kNetwork;
  design.fitness = lssvm ? Fitness::kEvidence : Fitness::kLeaveOneOut;
  if (settings.has("fitness")) {
    design.fitness = Fitness(choice(settings, "fitness", {"loo", "evidence", "training"}));
    if ((design.fitness == Fitness::kEvidence && !lssvm) ||
        (design.fitness == Fitness::kLeaveOneOut && network)) {
      refuse("{} is {}, which --model {} does not have", settings.where("fitness"),
             *settings.text("fitness"), model);
    }
  }
  const bool paper = design.fitness == Fitness::kTraining;
  design.hidden = settings.integer("hidden").value_or(network ? 10 : 20);
  if (!lssvm && static_cast<double>(design.hidden) * rows > kMostActivations) {
    refuse("{} hidden nodes on {} rows are too many: the limit of their product is {:.0e}",
           design.hidden, rows, kMostActivations);
  }
  design.kernel = paper ? Kernel::kRbf : Kernel::kMatern;
  if (settings.has("kernel")) {
    design.kernel = Kernel(choice(settings, "kernel", {"rbf", "matern", "exponential"}));
  }
  design.width_per_input =
      settings.has("widths") ? choice(settings, "widths", {"one", "each"}) == 1 : !paper;
  return design;
}

// One candidate for each algorithm that is compared, or one that descends.
void add_tuned(const Settings& settings, const std::string& name, const Design& design,
               Index features, std::vector<Candidate>& candidates) {
  if (design.fitness == Fitness::kEvidence && !asks_for_islands(settings)) {
    candidates.push_back({name, design, {}, true});
    return;
  }
  const bool lssvm = design.family == Family::kLssvm;
  for (Recipe& recipe : read_recipes(settings, lssvm ? "cmaes" : "cg-tlbo")) {
    for (Part& part : recipe.parts) {
      if (design.family != Family::kNetwork) break;
      // A genetic algorithm's crossover must not split a node.
      part.assignments.insert(part.assignments.begin(),
                              {"block", std::to_string(features + 2), "--model network"});
    }
    candidates.push_back({fmt::format("{} by {}", name, recipe.name()), design, recipe});
  }
}

// Models that err in different ways: a rough and a smooth kernel, two kinds of trees and a plane.
std::vector<Candidate> auto_candidates(const Settings& settings, Index features, bool serial) {
  const bool descends = !asks_for_islands(settings);
  const Index lags = settings.integer("lags").value_or(0);
  const bool lagged = lags > 0;
  Design kernel{.family = Family::kLssvm,
                .fitness = Fitness::kEvidence,
                .on_ridge = lagged,
                .kernel = Kernel::kExponential,
                .warp_inputs = descends && features <= kMostWarped,
                .mix_inputs = descends && features <= kMostMixed};
  std::vector<Candidate> candidates;
  add_tuned(settings, "rough lssvm", kernel, features, candidates);
  kernel.kernel = Kernel::kMatern;
  kernel.warp_target = descends && !lagged;
  add_tuned(settings, "smooth lssvm", kernel, features, candidates);
  candidates.push_back(
      {"boosted trees", {.family = Family::kBoosting, .serial = serial, .on_ridge = true}});
  candidates.push_back({"forest", {.family = Family::kForest, .on_ridge = lagged}});
  candidates.push_back({"ridge", {}});
  // The target's previous value follows the row's own inputs.
  if (lagged) {
    candidates.push_back({"ridge on changes", {.anchor = (features - lags) / (lags + 1)}});
  }
  // A series may well trend out of its range.
  for (Candidate& candidate : candidates) candidate.design.restrained = !lagged;
  return candidates;
}

}  // namespace

const std::vector<std::pair<std::string, std::string>>& model_catalogue() {
  static const std::vector<std::pair<std::string, std::string>> catalogue = {
      {"auto", "the default: LS-SVMs, trees and a ridge, averaged as validation finds best"},
      {"elm", "extreme learning machine (--hidden, --fitness loo|training)"},
      {"fln", "fast learning network: an ELM with direct links (--hidden, --fitness loo|training)"},
      {"lssvm", "least-squares SVM (--kernel, --widths, --fitness evidence|loo|training)"},
      {"network", "sigmoid network with node pruning (--hidden, --fitness training)"},
      {"ridge", "linear regression, with its penalty chosen by leave-one-out error"},
  };
  return catalogue;
}

Field choose_candidates(const Settings& settings, const Samples& train, bool serial) {
  const Index features = train.inputs();
  check_options(settings);
  const std::string model = *settings.text("model");
  if (model == "ridge") return {{{"ridge", {}}}, 1};

  Field field;
  Design untuned{.family = Family::kElm};
  if (model == "auto") {
    field.candidates = auto_candidates(settings, features, serial);
    field.mixing = Mixing::kAverage;
    field.may_repeat = true;
  } else {
    untuned = read_design(settings, train.size());
    add_tuned(settings, model, untuned, features, field.candidates);
    if (field.candidates[0].pools_turns()) field.mixing = Mixing::kAverage;
  }
  // Where tuning only memorised, the untuned model wins; but the papers' form is kept as it is.
  const bool may_stay_untuned = model != "auto" && untuned.fitness != Fitness::kTraining;
  field.eligible = std::ssize(field.candidates) + static_cast<Index>(may_stay_untuned);
  // On a large table a full-sized baseline would cost as much as the model.
  if (train.size() > untuned.exact_cases) untuned.exact_cases = 2 * kBaselineCentres;
  field.candidates.push_back({"untuned", untuned});
  return field;
}

}  // namespace skerry
